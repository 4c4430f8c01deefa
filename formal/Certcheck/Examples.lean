import Certcheck.Casts
/-!
# The statement is not vacuous

These follow from the statement and the arithmetic of casts alone. They do not use the checker.
-/
namespace Certcheck.Examples

/-- There is an ordered field. -/
instance : OrderedField Rat := {}

variable {K : Type} [OrderedField K]

/-- Points on a line, given in quarters, with weight 1 each, γ = 1/4 and p = ∞. -/
def onLine (intercept : Bool) (points : List (Int × Bool)) : Problem :=
  { dimension := 1, denominator := 4, weightDenominator := 1, rows := points.map fun (x, y) => ⟨[x], y, 1⟩
    gamma := mkRat 1 4, norm := .infinity, intercept, budget := [1], bounds := [] }

@[simp] theorem four : (ofInt 4 : K) = 4 := Lean.Grind.Ring.intCast_ofNat 4
@[simp] theorem eight : (ofInt 8 : K) = 8 := Lean.Grind.Ring.intCast_ofNat 8
@[simp] theorem quarter : (ofRat (mkRat 1 4) : K) = 1 / 4 := by
  have := ofRat_mkRat (K := K) 1 (d := 4) (by decide)
  simp at this; grind

theorem hypothesis_iff (intercept points) (h : Halfspace K) :
    (onLine intercept points).IsHypothesis h ↔ ∃ w, h.w = [w] ∧ -1 ≤ w ∧ w ≤ 1 ∧ (intercept = false → h.b = 0) := by
  rcases h with ⟨_ | ⟨w, _ | _⟩, b⟩ <;>
    simp [Problem.IsHypothesis, Problem.Fits, onLine, Problem.budgeted, Norm.dual, Norm.size, abs, larger]
  grind

open Classical in
theorem error_eq (intercept points) (w b : K) :
    (onLine intercept points).error ⟨[w], b⟩ =
      (points.countP fun (x, y) => ¬ Right (w * ofInt x / 4 + b) (1 / 4) y true : Nat) := by
  have one (q : Rat) : q / 1 = q := by grind
  have margin : (1 / 4 * 1 - 0 : K) = 1 / 4 := by grind
  simp [Problem.error, Problem.errorAt, Problem.relief, Sample.weightOf, onLine, List.filter_map,
    Function.comp_def, Sample.score, dot, Lean.Grind.Semiring.add_zero, List.map_const',
    List.countP_eq_length_filter, one, margin]

/-- A positive point exactly on the margin is right. -/
theorem positive_tie :
    let P := onLine false [(1, true)]
    ∃ h : Halfspace K, P.IsHypothesis h ∧ P.error h = 0 := by
  refine ⟨⟨[1], 0⟩, (hypothesis_iff ..).2 ⟨1, by grind⟩, ?_⟩
  have : Right (1 * 1 / 4 + 0 : K) (1 / 4) true true := by simp [Right]; grind
  simp [error_eq, this]

/-- Its mirror image, a negative point, is wrong under every hypothesis. -/
theorem negative_tie :
    let P := onLine false [(-1, false)]
    ∀ h : Halfspace K, P.IsHypothesis h → P.error h = 1 := by
  rintro _ ⟨_, b⟩ hypothesis
  obtain ⟨w, rfl, _, _, origin⟩ := (hypothesis_iff ..).1 hypothesis
  have : ¬ Right (w * -1 / 4 + b) (1 / 4) false true := by simp [Right] at *; grind
  simp +zetaDelta [error_eq, this]

/-- The positive point 0 misses the margin of w = 1, but not if a bound keeps it from moving below 0. -/
theorem bounds_matter :
    let P := onLine false [(0, true)]
    P.error (⟨[1], 0⟩ : Halfspace K) = 1 ∧
      { P with bounds := [⟨some 0, none⟩] }.error (⟨[1], 0⟩ : Halfspace K) = 0 := by
  have misses : ¬ Right (1 * 0 / 4 + 0 : K) (1 / 4) true true := by simp [Right]; grind
  have cut : Interval.cut ⟨some 0, none⟩ (0 / 4) (mkRat 1 4) true = mkRat 1 4 := by decide +kernel
  have meets : Right ((1 * 0 + 0) / 4 + 0 : K) (1 / 4 * 1 - (abs 1 * (1 / 4) + 0)) true true := by
    simp [Right, abs, larger]; grind
  refine ⟨by simp [error_eq, misses], ?_⟩
  simp [Problem.error, Problem.errorAt, Problem.relief, onLine, Sample.score, dot, Sample.weightOf,
    Lean.Grind.OrderedRing.zero_le_one, cut, meets]
  grind

/-- The points 0, 1 and 2 with the labels +1, −1 and +1. The witness is the constant +1. -/
def threePoints (lower : Rat) : Claim :=
  { onLine true [(0, true), (4, false), (8, true)] with
    total := 3, lower, upper := 1, witness := ⟨[0], 1⟩, kind := .opt (lower = 1) }

/-- OPT = 1 holds. -/
theorem known_optimum : (threePoints 1).Holds K := by
  refine ⟨by simp [threePoints, onLine, Problem.WellFormed]; decide, by decide +kernel, ?_,
    (hypothesis_iff ..).2 ⟨0, by simp [threePoints, Halfspace.cast]; grind⟩, ?_, by simp [threePoints]⟩
  · rintro ⟨_, b⟩ hypothesis
    obtain ⟨w, rfl, -⟩ := (hypothesis_iff ..).1 hypothesis
    simp only [threePoints, error_eq]
    refine Rat.natCast_le_natCast (a := 1).2 (List.countP_pos_iff.2 ?_)
    simp only [List.mem_cons, List.not_mem_nil, or_false, exists_eq_or_imp, exists_eq_left, decide_eq_true_eq]
    simp [Right]; grind
  · have : (0 * 0 / 4 + 1 : K) = 1 ∧ (0 * 4 / 4 + 1 : K) = 1 ∧ (0 * 8 / 4 + 1 : K) = 1 := by grind
    have positive : Right (1 : K) (1 / 4) true true := by simp [Right]; grind
    have negative : ¬ Right (1 : K) (1 / 4) false true := by simp [Right]; grind
    simp [threePoints, Halfspace.cast, error_eq, this, positive, negative]

/-- OPT ≥ 2 does not. -/
theorem false_claim : ¬ (threePoints 2).Holds K := fun ⟨_, _, lower, witness, upper, _⟩ =>
  absurd (upper ▸ lower _ witness) (by decide)

end Certcheck.Examples
