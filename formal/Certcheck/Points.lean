import Certcheck.Conflict
import Certcheck.Lifting
import Std.Data.HashMap
/-! # From a sample's rows to the points that a proof speaks of: merging and scaling -/
namespace Certcheck
open Lean.Grind Classical

variable {K : Type} [OrderedField K]

/-- Rows with the same coordinates and label are one point. -/
abbrev Point := List Int × Bool

def Row.point (row : Row) : Point := (row.x, row.positive)

/-- The points in order of first appearance, and their numbers. Only a proposal, which `addRow` checks. -/
def numbering (rows : List Row) : Array Point × Std.HashMap Point Nat :=
  rows.foldl (init := (#[], ∅)) fun (points, numbers) row =>
    if numbers.contains row.point then (points, numbers)
    else let number := points.size; (points.push row.point, numbers.insert row.point number)

def addRow (points : Array Point) (number : Point → Nat) (weights : Array Nat) (row : Row) : Checked (Array Nat) :=
  let i := number row.point
  if h : i < weights.size ∧ points[i]? = some row.point then .ok (weights.set i (weights[i] + row.weight))
  else .error "a row is not the point that it is merged into"

/-- The points and their weights. -/
def merge (rows : List Row) : Checked (Array Point × Array Nat) := do
  let (points, numbers) := numbering rows
  return (points, ← rows.foldlM (addRow points (numbers.getD · 0)) (Array.replicate points.size 0))

theorem addRows_sound {points number} {rows : List Row} {before after}
    (run : rows.foldlM (addRow points number) before = .ok after) {wrong : Nat → Bool} {bad : Row → Bool}
    (agree : ∀ row ∈ rows, ∀ i, points[i]? = some row.point → wrong i → bad row) :
    cost wrong after ≤ cost wrong before + ((rows.filter bad).map (·.weight)).sum := by
  induction rows generalizing before with
  | nil => simp_all
  | cons row rows ih =>
    simp only [List.foldlM_cons, bind_ok, addRow] at run
    obtain ⟨next, one, rest⟩ := run
    split at one <;> cases one
    rename_i h
    have := ih rest fun other member => agree other (by simp [member])
    have := cost_set wrong h.1 (before[number row.point] + row.weight)
    have := agree row (by simp) _ h.2
    grind

theorem merge_sound {rows points weights} (run : merge rows = .ok (points, weights)) {wrong : Nat → Bool}
    {bad : Row → Bool} (agree : ∀ row ∈ rows, ∀ i, points[i]? = some row.point → wrong i → bad row) :
    cost wrong weights ≤ ((rows.filter bad).map (·.weight)).sum := by
  simp only [merge, bind_ok, pure_ok, Prod.mk.injEq] at run
  obtain ⟨_, added, rfl, rfl⟩ := run
  have zero (n : Nat) : cost wrong (Array.replicate n 0) = 0 := by simpa using cost_mul wrong (Array.replicate n 0) 0
  simpa [zero] using addRows_sound added agree

/-- Every inequality is multiplied by `scale` and the sample's denominator, which makes it one of integers. -/
structure Scaling where
  scale : Nat
  /-- `scale / β` for each budget β, and 0 where β = 0. -/
  factors : List Int
  margin : Int

def factor (scale : Nat) (β : Rat) : Int := (scale / β).num

def Problem.scaling (P : Problem) : Checked Scaling := do
  let scale := commonDenominator (P.gamma * P.denominator :: P.budget.map (·⁻¹))
  let margin := P.gamma * P.denominator * scale
  require (0 < scale ∧ margin.den = 1 ∧ ∀ β ∈ P.budget, β = 0 ∨ factor scale β * β = scale) "the scaling is not exact"
  return ⟨scale, P.budget.map (factor scale), margin.num⟩

/-- The entries whose budget is 0. -/
def unperturbed {α : Type} : List Rat → List α → List α
  | β :: budget, a :: v => if β = 0 then a :: unperturbed budget v else unperturbed budget v
  | _, _ => []

def Problem.inequality (P : Problem) (scaling : Scaling) (point : Point) : Inequality :=
  let x := point.1.map (sign point.2 * ·)
  { a := List.zipWith (· * ·) scaling.factors x
    c := (if P.intercept then sign point.2 else 0) :: unperturbed P.budget x
    r := scaling.margin
    strict := !point.2 }

theorem dot_parts {scale : Nat} {budget : List Rat} (exact : ∀ β ∈ budget, β = 0 ∨ factor scale β * β = scale)
    (y : Int) {w : List K} (length : w.length = budget.length) (x : List Int) :
    dot (List.zipWith (ofRat · * ·) budget w)
        ((List.zipWith (· * ·) (budget.map (factor scale)) (x.map (y * ·))).map ofInt) +
      dot ((unperturbed budget w).map (ofInt scale * ·)) ((unperturbed budget (x.map (y * ·))).map ofInt) =
      ofInt scale * ofInt y * dot w (x.map ofInt) := by
  induction budget generalizing w x with
  | nil => cases w <;> simp_all [unperturbed]; grind
  | cons β budget ih =>
    rcases w with _ | ⟨a, w⟩
    · simp at length
    rcases x with _ | ⟨b, x⟩
    · simp [unperturbed]; grind
    have rest := ih (fun _ member => exact _ (by simp [member])) (w := w) (by simpa using length) x
    by_cases zero : β = 0
    · simp only [zero, unperturbed, if_true, List.map_cons, List.zipWith_cons_cons, dot_cons, ofInt_mul, ofRat_zero]
      grind
    · have own := congrArg (ofRat (K := K)) ((exact β (by simp)).resolve_left zero)
      simp only [ofRat_mul, ofRat_intCast, ofRat_natCast] at own
      simp only [zero, unperturbed, if_false, List.map_cons, List.zipWith_cons_cons, dot_cons, ofInt_mul]
      grind

/-- Without bounds, each hypothesis is a candidate that satisfies the inequalities of the rows that it gets right. -/
theorem Problem.candidate {P : Problem} {scaling} (run : P.scaling = .ok scaling) (nonzero : 0 < P.denominator)
    (budgets : P.budget.length = P.dimension) {h : Halfspace K} (hypothesis : P.IsHypothesis h) :
    ∃ z : Candidate K P.norm, ∀ row : Row,
      Right (P.score h row) (ofRat P.gamma) row.positive true → z.Satisfies (P.inequality scaling row.point) := by
  simp only [Problem.scaling, bind_ok, require_ok, pure_ok, exists_unit] at run
  generalize commonDenominator _ = scale at run
  obtain ⟨⟨positive, whole, exact⟩, rfl⟩ := run
  obtain ⟨⟨length, origin⟩, ball⟩ := hypothesis
  have denominator := ofInt_pos (K := K) (a := P.denominator) (by omega)
  have both := OrderedRing.mul_pos (ofInt_pos (K := K) (a := scale) (by omega)) denominator
  let z : Candidate K P.norm :=
    ⟨P.budgeted h, ofInt scale * ofInt P.denominator * h.b :: (unperturbed P.budget h.w).map (ofInt scale * ·), ball⟩
  refine ⟨z, fun row right => ?_⟩
  have slack :
      z.slack (P.inequality ⟨scale, P.budget.map (factor scale), (P.gamma * P.denominator * scale).num⟩ row.point) =
      ofInt scale * ofInt P.denominator * (ofInt (sign row.positive) * P.score h row - ofRat P.gamma) := by
    have parts := dot_parts exact (sign row.positive) (length.trans budgets.symm) row.x
    have intercept : h.b * ofInt (if P.intercept then sign row.positive else 0) = h.b * ofInt (sign row.positive) := by
      split <;> grind
    have : (ofInt P.denominator : K) ≠ 0 := by grind
    simp only [z, Candidate.slack, inequality, Row.point, budgeted, Sample.score, List.map_cons, dot_cons,
      ofInt_num whole, ofRat_mul, ofRat_natCast]
    clear both denominator right exact
    grind
  rw [Candidate.Satisfies, slack]
  cases label : row.positive <;> simp [Right, label, inequality, Row.point, sign] at right ⊢
  · exact OrderedRing.mul_pos both (by grind)
  · exact OrderedRing.mul_nonneg (Std.le_of_lt both) (by grind)

end Certcheck
