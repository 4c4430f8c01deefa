import Certcheck.Model
/-! # The verdict on a model, given the bounds on OPT -/
namespace Certcheck
open Lean.Grind

variable {K : Type} [OrderedField K]

deriving instance DecidableEq for Verdict

/-- The square of the factor by which the model's length stretches the margin. -/
def Judgement.stretch (J : Judgement) (C : Claim) : Rat :=
  if J.asGiven = true ∨ (C.intercept = false ∧ ∀ w ∈ J.model.w, w = 0) then 1
  else match C.norm.dual with
    | .two => C.modelSize J.model
    | _ => C.modelSize J.model * C.modelSize J.model

def Judgement.derived (J : Judgement) (C : Claim) : Verdict :=
  if (J.asGiven ∧ ¬ C.contains J.model) ∨ (1 + J.delta) * C.upper + J.epsilon * C.total < J.error then .fail
  else if J.error ≤ (1 + J.delta) * C.lower + J.epsilon * C.total then .pass
  else .undecided

def Judgement.check (J : Judgement) (C : Claim) : Checked Unit := do
  require (0 ≤ J.nu ∧ J.nu ≤ 1 ∧ 0 ≤ J.delta ∧ 0 ≤ J.epsilon) "nu, delta or epsilon is out of range"
  require (C.fits J.model) "the model does not fit the problem"
  let error ← C.modelError J.model ((1 - J.nu) * C.gamma) (J.stretch C) J.ties
  require (error = J.error) "the model's error is not the claimed one"
  require (J.verdict = J.derived C) "the verdict does not follow from the bounds"

theorem Judgement.sound {J : Judgement} {C : Claim} (run : J.check C = .ok ()) (wellFormed : C.WellFormed)
    (lower : ∀ h : Halfspace K, C.IsHypothesis h → C.lower ≤ C.error h)
    (upper : ∃ h : Halfspace K, C.IsHypothesis h ∧ C.error h = C.upper) : J.Holds K C := by
  simp only [check, bind_ok, require_ok, exists_unit] at run
  obtain ⟨⟨-, nu, delta, -⟩, fits, _, counted, rfl, verdict⟩ := run
  have margin : 0 ≤ (1 - J.nu) * C.gamma := Rat.mul_nonneg (by grind) wellFormed.2.2.2.1
  refine ⟨(fits_iff ..).2 fits, ?_, ?_⟩
  · unfold stretch at counted
    split
    next unscaled =>
      exact modelError_sound counted wellFormed fits margin OrderedRing.zero_le_one
        (by rw [if_pos unscaled, ofRat_one]; grind)
    next scaled =>
      rintro length ⟨nonneg, size⟩
      refine modelError_sound counted wellFormed fits margin nonneg ?_
      rw [← ofRat_modelSize] at size
      rw [if_neg scaled]
      cases dual : C.norm.dual <;> simp only [dual] at size <;> simp only [ofRat_mul, size]
  · simp only [verdict, derived, contains_iff (K := K) _ J.model]
    by_cases fails : (J.asGiven ∧ ¬ C.contains J.model) ∨ (1 + J.delta) * C.upper + J.epsilon * C.total < J.error
    · rw [if_pos fails]
      obtain ⟨h, hypothesis, error⟩ := upper
      exact fails.imp_right fun above => ⟨h, hypothesis, error ▸ Rat.not_le.2 above⟩
    by_cases passes : J.error ≤ (1 + J.delta) * C.lower + J.epsilon * C.total
    · rw [if_neg fails, if_pos passes]
      refine ⟨fun outside => fails (.inl outside), fun h hypothesis => Rat.le_trans passes ?_⟩
      exact Rat.add_le_add_right.2 (Rat.mul_le_mul_of_nonneg_left (lower h hypothesis) (by grind))
    · rw [if_neg fails, if_neg passes]; trivial

end Certcheck
