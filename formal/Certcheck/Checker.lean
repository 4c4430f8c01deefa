import Certcheck.Ledger
import Certcheck.Points
import Certcheck.Verdict
/-! # The checker, and the theorem that it is sound -/
namespace Certcheck

variable {K : Type} [OrderedField K]

instance (I : Interval) (x : Rat) : Decidable (I.Has x) := by unfold Interval.Has; infer_instance
instance (P : Problem) : Decidable P.WellFormed := by unfold Problem.WellFormed; infer_instance

def Claim.checkKind (C : Claim) : Checked Unit :=
  match C.kind with
  | .opt optimal => require (optimal = true ↔ C.lower = C.upper) "the status does not follow from the bounds"
  | .certify judgement => judgement.check C

/-- Everything but the lower bound. -/
def Claim.checkValues (C : Claim) : Checked Unit := do
  require C.WellFormed "the sample, the margin, the budget or the bounds are malformed"
  require (C.total = C.weightOf C.rows) "the total weight is not the claimed one"
  require (C.contains C.witness) "the witness is not in the class of halfspaces"
  let error ← C.modelError C.witness C.gamma 1 true
  require (error = C.upper) "the witness's error is not the claimed upper bound"
  C.checkKind

/-- The unit in which the proof counts weight, and the state before its first record. -/
def begin (C : Claim) : Checked (Nat × Progress) := do
  C.checkValues
  let lifted ← C.lift C.gamma
  let scaling ← lifted.problem.scaling
  let (points, weights) ← merge C.rows
  let unit := max 1 (weights.foldl Nat.gcd 0)
  let inequalities := points.map fun point => lifted.problem.inequality scaling (lifted.x point.1 point.2, point.2)
  return (unit, .start inequalities (weights.map (· / unit)))

def finish (C : Claim) (unit : Nat) (progress : Progress) : Checked Unit := do
  let proved ← progress.proved
  require (0 ≤ C.lower ∧ C.lower ≤ (proved * unit : Nat) / C.weightDenominator)
    "the proof does not reach the lower bound"

def check (C : Claim) (records : List Record) : Checked Unit := do
  let (unit, first) ← begin C
  finish C unit (← records.foldlM (Progress.feed C.norm) first)

open Classical in
theorem lower_sound {C : Claim} {records} (run : check C records = .ok ()) (wellFormed : C.WellFormed)
    (h : Halfspace K) (hypothesis : C.IsHypothesis h) : C.lower ≤ C.error h := by
  simp only [check, begin, finish, bind_ok, require_ok, pure_ok, exists_unit] at run
  obtain ⟨_, ⟨-, lifted, lifts, scaling, scaled, ⟨points, weights⟩, merged, rfl⟩,
    last, fed, proved, closed, -, reached⟩ := run
  dsimp only at fed reached
  generalize max 1 _ = unit at fed reached
  obtain ⟨norm, gamma, nonzero, budgets, split⟩ := lift_hypothesis lifts wellFormed hypothesis
  obtain ⟨z, satisfies⟩ := Problem.candidate scaled nonzero budgets split
  rw [← norm] at fed
  have accounts := foldlM_keeps (Progress.Accounts · z _) fed (Progress.start_accounts ..)
    fun _ _ _ _ one => Progress.feed_sound one
  have units := Nat.le_trans (Nat.le_add_right ..) (Progress.proved_sound closed accounts)
  have rows := merge_sound merged
    (wrong := z.wrong (points.map fun point => lifted.problem.inequality scaling (lifted.x point.1 point.2, point.2)))
    (bad := fun row => ¬ Right (C.score h row) (ofRat C.gamma * 1 - C.relief h C.gamma row) row.positive true)
    fun row _ i found => by
      simpa [Candidate.wrong, found, lift_right lifts wellFormed hypothesis.1, Lean.Grind.Semiring.mul_one,
        gamma, Row.point, Lifted.row] using mt (satisfies (lifted.row row))
  have := Nat.le_trans (Nat.mul_le_mul_right unit units) (Nat.le_trans (cost_div ..) rows)
  refine Rat.le_trans reached (Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.2 this) ?_)
  exact Lean.Grind.Field.IsOrdered.inv_nonneg_iff.2 Rat.natCast_nonneg

/-- **Soundness.** If the checker accepts, the claim holds over every ordered field. -/
theorem check_sound (claim : Claim) (records : List Record) (accepted : check claim records = .ok ())
    (K : Type) [OrderedField K] : claim.Holds K := by
  have values : claim.checkValues = .ok () := by
    simp only [check, begin, bind_ok, exists_unit] at accepted
    obtain ⟨_, ⟨values, -⟩, -⟩ := accepted
    exact values
  simp only [Claim.checkValues, bind_ok, require_ok, exists_unit] at values
  obtain ⟨wellFormed, total, contains, _, counted, rfl, kind⟩ := values
  have lower := lower_sound (K := K) accepted wellFormed
  have witness := (contains_iff (K := K) ..).2 contains
  have upper := modelError_sound (K := K) counted wellFormed ((fits_iff ..).1 witness.1) wellFormed.2.2.2.1
    Lean.Grind.OrderedRing.zero_le_one (by rw [ofRat_one]; grind)
  refine ⟨wellFormed, total, lower, witness, upper, ?_⟩
  unfold Claim.checkKind at kind
  cases own : claim.kind <;> rw [own] at kind
  · exact require_ok.1 kind
  · exact Judgement.sound kind wellFormed lower ⟨_, witness, upper⟩

/-- What `check_sound` needs. The program has to show it before it can print that it accepts. -/
def Accepted (claim : Claim) : Prop := ∃ records, check claim records = .ok ()

variable {m : Type → Type} [Monad m] [MonadExcept String m]

/-- Feed `count` records to the checker, holding only one at a time. `next` is told how many points a node has. -/
@[specialize] def feedStream (p : Norm) (next : Nat → m Record) (first : Progress) :
    (count : Nat) → { now // ∃ records : List Record, records.foldlM (Progress.feed p) first = .ok now } →
      m { last // ∃ records : List Record, records.foldlM (Progress.feed p) first = .ok last }
  | 0, state => pure state
  | count + 1, ⟨now, fed⟩ => do
    let record ← next now.ledger.points.size
    match one : now.feed p record with
    | .error reason => throw reason
    | .ok after =>
      feedStream p next first count ⟨after, fed.elim fun records fed => ⟨records ++ [record], by simp [fed, one]⟩⟩

/-- `check`, on records that come one by one from any source. It can only return with a proof that `check` accepts. -/
@[specialize] def checkStream (claim : Claim) (count : Nat) (next : Nat → m Record) : m (PLift (Accepted claim)) :=
  match begun : begin claim with
  | .error reason => throw reason
  | .ok (unit, first) => do
    let ⟨last, fed⟩ ← feedStream claim.norm next first count ⟨first, [], rfl⟩
    match finished : finish claim unit last with
    | .error reason => throw reason
    | .ok () => pure ⟨fed.elim fun records fed => ⟨records, bind_ok.2 ⟨_, begun, bind_ok.2 ⟨_, fed, finished⟩⟩⟩⟩

end Certcheck
