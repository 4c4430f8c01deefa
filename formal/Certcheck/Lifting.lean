import Certcheck.Checking
import Certcheck.Vectors
/-!
# Feature bounds

A problem with bounds is *lifted* to one without. Each weight is split into its positive and its negative part, and each
coordinate into two, which take in what the bounds cut off for that part.
-/
namespace Certcheck
open Lean.Grind Classical

variable {K : Type} [OrderedField K]

def sign (positive : Bool) : Int := if positive then 1 else -1

noncomputable def parts (w : List K) : List K := w.flatMap fun a => [larger 0 a, larger 0 (-a)]

noncomputable def Problem.split (P : Problem) (h : Halfspace K) : Halfspace K :=
  if P.bounds.isEmpty then h else ⟨parts h.w, h.b⟩

/-- The values that can move by `reach` either way, and stay inside. -/
def Interval.core (I : Interval) (reach : Rat) : Interval := ⟨I.low.map (· + reach), I.high.map (· - reach)⟩

def Interval.ends (I : Interval) : List Rat := I.low.toList ++ I.high.toList

/-- A core, as numerators over the lifted denominator. -/
structure Core where (low high : Option Int)

def Interval.over (I : Interval) (denominator : Nat) : Core :=
  ⟨I.low.map fun q : Rat => (q * denominator).num, I.high.map fun q : Rat => (q * denominator).num⟩

@[inline] def Core.cut (core : Core) (x : Int) (down : Bool) : Int :=
  if down then core.low.elim 0 fun low => max 0 (low + -x) else core.high.elim 0 fun high => max 0 (x + -high)

def liftPoint (scale : Int) (positive : Bool) : List Core → List Int → List Int
  | core :: cores, x :: rest =>
    let x := x * scale
    (x + sign positive * core.cut x positive) :: (-x + sign positive * core.cut x !positive) ::
      liftPoint scale positive cores rest
  | _, _ => []

/-- The rows of `problem` are not used: each is lifted when it is needed. -/
structure Lifted where (problem : Problem) (x : List Int → Bool → List Int)

def Lifted.row (lifted : Lifted) (row : Row) : Row := { row with x := lifted.x row.x row.positive }

def Problem.lift (P : Problem) (gamma : Rat) : Checked Lifted :=
  if P.bounds.isEmpty then return ⟨P, fun x _ => x⟩ else do
  let cores : List Interval := (P.bounds.zip P.budget).map fun (bounds, β) => Interval.core bounds (gamma * β)
  let scale : Nat := commonDenominator ((cores.flatMap Interval.ends).map fun q : Rat => q * P.denominator)
  let denominator : Nat := P.denominator * scale
  require (0 < scale ∧ ∀ core ∈ cores, ∀ q ∈ core.ends, (q * denominator : Rat).den = 1) "the scaling is not exact"
  let cores := cores.map (·.over denominator)
  let budget := P.budget.flatMap fun β => [β, β]
  return ⟨{ P with denominator, dimension := 2 * P.dimension, budget, bounds := [] },
    fun x positive => liftPoint scale positive cores x⟩

theorem larger_mul {c : K} (positive : 0 < c) (a : K) : larger 0 a * c = larger 0 (a * c) := by
  have := Field.IsOrdered.mul_le_mul_iff_of_pos_right (a := 0) (b := a) positive
  unfold larger; grind

theorem cut_scaled {I : Interval} {reach x : Rat} {n : Int} {denominator : Nat} (positive : 0 < denominator)
    (whole : ∀ q ∈ (I.core reach).ends, (q * denominator).den = 1) (same : (ofInt n : K) = ofRat x * ofInt denominator)
    (down : Bool) :
    (ofInt (((I.core reach).over denominator).cut n down) : K) = ofRat (I.cut x reach down) * ofInt denominator := by
  have scaled := larger_mul (ofInt_pos (K := K) (a := denominator) (by omega))
  have numerator (q : Rat) (member : q ∈ (I.core reach).ends) := ofInt_num (K := K) (whole q member)
  rcases I with ⟨low, high⟩
  cases down
  · rcases high with _ | high
    · simp [Core.cut, Interval.cut, Interval.core, Interval.over, Semiring.zero_mul]
    · have := numerator (high - reach) (by simp [Interval.ends, Interval.core])
      simp [Core.cut, Interval.cut, Interval.core, Interval.over, ofInt_max, ofRat_max, scaled, this, same]
      congr 1; simp only [Rat.sub_eq_add_neg, ofRat_add, ofRat_neg]; grind
  · rcases low with _ | low
    · simp [Core.cut, Interval.cut, Interval.core, Interval.over, Semiring.zero_mul]
    · have := numerator (low + reach) (by simp [Interval.ends, Interval.core])
      simp [Core.cut, Interval.cut, Interval.core, Interval.over, ofInt_max, ofRat_max, scaled, this, same]
      congr 1; simp only [Rat.sub_eq_add_neg, ofRat_add, ofRat_neg]; grind

theorem dot_liftPoint {D scale : Nat} (nonzero : 0 < D) (scales : 0 < scale) (gamma : Rat) (positive : Bool)
    {features : List (Interval × Rat)}
    (whole : ∀ f ∈ features, ∀ q ∈ (f.1.core (gamma * f.2)).ends, (q * (D * scale : Nat)).den = 1)
    {w : List K} (length : w.length = features.length) (x : List Int) :
    dot (parts w)
        ((liftPoint scale positive (features.map fun f => (f.1.core (gamma * f.2)).over (D * scale)) x).map ofInt) =
      dot w (x.map ofInt) * ofInt scale + ofInt (sign positive) * ofInt (D * scale : Nat) *
        (List.zipWith (fun f (c : K × Int) =>
            abs c.1 * ofRat (f.1.cut (c.2 / D) (gamma * f.2) (decide (0 ≤ c.1) == positive)))
          features (w.zip x)).foldr (· + ·) 0 := by
  induction features generalizing w x with
  | nil => cases w <;> simp_all [parts]; grind
  | cons f features ih =>
    rcases w with _ | ⟨a, w⟩
    · simp at length
    rcases x with _ | ⟨n, x⟩
    · simp [liftPoint]; grind
    rw [List.forall_mem_cons] at whole
    have rest := ih whole.2 (w := w) (by simpa using length) x
    have value := congrArg (ofRat (K := K)) (Rat.div_mul_cancel (a := n) (b := D) (by simp; omega))
    simp only [ofRat_mul, ofRat_natCast, ofRat_intCast] at value
    have cut := cut_scaled (K := K) (x := n / D) (n := n * scale) (Nat.mul_pos nonzero scales) whole.1
      (by simp only [Int.natCast_mul, ofInt_mul, ← value]; grind)
    have cons : parts (a :: w) = larger 0 a :: larger 0 (-a) :: parts w := rfl
    simp only [cons, List.map_cons, liftPoint, dot_cons, rest, ofInt_add, ofInt_neg, ofInt_mul, cut, List.zip_cons_cons,
      List.zipWith_cons_cons, List.foldr_cons]
    clear cut value rest ih whole cons
    by_cases nonneg : 0 ≤ a
    · obtain ⟨first, second, size⟩ : larger 0 a = a ∧ larger 0 (-a) = 0 ∧ abs a = a := by unfold abs larger; grind
      simp only [first, second, size, nonneg, decide_true, Bool.true_beq]; grind
    · obtain ⟨first, second, size⟩ : larger 0 a = 0 ∧ larger 0 (-a) = -a ∧ abs a = -a := by unfold abs larger; grind
      simp only [first, second, size, nonneg, decide_false, Bool.false_beq]; grind

theorem lift_score {P : Problem} {gamma lifted} (run : P.lift gamma = .ok lifted) (wellFormed : P.WellFormed)
    {h : Halfspace K} (fits : P.Fits h) (row : Row) :
    lifted.problem.score (P.split h) (lifted.row row) =
      P.score h row + ofInt (sign row.positive) * P.relief h gamma row := by
  unfold Problem.lift at run
  split at run <;> simp only [bind_ok, require_ok, pure_ok, exists_unit] at run
  next none =>
    subst run
    simp [Problem.split, Problem.relief, List.isEmpty_iff.1 none, Lifted.row, Sample.score]; grind
  next some =>
    generalize commonDenominator _ = scale at run
    obtain ⟨⟨scales, whole⟩, rfl⟩ := run
    obtain ⟨nonzero, -, -, -, budgets, -, bounds⟩ := wellFormed
    have bounds := (bounds.resolve_left (by simpa using some)).2.1
    have total := dot_liftPoint nonzero scales gamma row.positive (List.forall_mem_map.1 whole) (w := h.w)
      (by simp [fits.1, budgets, bounds]) row.x
    have ne (n : Nat) (h : 0 < n) : (ofInt n : K) ≠ 0 := by have := ofInt_pos (K := K) (a := n) (by omega); grind
    have := ne _ nonzero
    have := ne _ scales
    simp only [Sample.score, Problem.split, if_neg some, Lifted.row, List.map_map, Function.comp_def, total,
      Problem.relief, Int.natCast_mul, ofInt_mul]
    clear total ne whole
    generalize List.foldr _ (0 : K) _ = relief
    grind

/-- A row is right, with its relief, exactly if the lifted row is right without any. -/
theorem lift_right {P : Problem} {gamma lifted} (run : P.lift gamma = .ok lifted) (wellFormed : P.WellFormed)
    {h : Halfspace K} (fits : P.Fits h) (row : Row) (margin : K) (ties : Bool) :
    Right (P.score h row) (margin - P.relief h gamma row) row.positive ties ↔
      Right (lifted.problem.score (P.split h) (lifted.row row)) margin row.positive ties := by
  rw [lift_score run wellFormed fits]
  cases row.positive <;> cases ties <;> simp [Right, sign] <;> grind

theorem size_parts (budget : List Rat) (w : List K) :
    Norm.one.size (List.zipWith (ofRat · * ·) (budget.flatMap fun β => [β, β]) (parts w)) =
      Norm.one.size (List.zipWith (ofRat · * ·) budget w) := by
  induction budget generalizing w with
  | nil => simp
  | cons β budget ih =>
    rcases w with _ | ⟨a, w⟩
    · simp [parts]
    have own : abs (ofRat β * larger 0 a) + abs (ofRat β * larger 0 (-a)) = abs (ofRat β * a) := by
      have : larger 0 a = a ∧ larger 0 (-a) = 0 ∨ larger 0 a = 0 ∧ larger 0 (-a) = -a := by unfold larger; grind
      rcases this with ⟨first, second⟩ | ⟨first, second⟩ <;>
        simp only [first, second, Semiring.mul_zero, Ring.mul_neg, abs] <;> unfold larger <;> grind
    have := ih w
    simp only [Norm.size, parts, List.flatMap_cons, List.cons_append, List.nil_append, List.zipWith_cons_cons,
      List.map_cons, List.foldr_cons] at *
    grind

theorem length_pairs {α : Type} (f g : α → α) (l : List α) : (l.flatMap fun a => [f a, g a]).length = 2 * l.length := by
  induction l <;> simp_all; omega

theorem lift_hypothesis {P : Problem} {gamma lifted} (run : P.lift gamma = .ok lifted) (wellFormed : P.WellFormed)
    {h : Halfspace K} (hypothesis : P.IsHypothesis h) :
    lifted.problem.norm = P.norm ∧ lifted.problem.gamma = P.gamma ∧ 0 < lifted.problem.denominator ∧
      lifted.problem.budget.length = lifted.problem.dimension ∧ lifted.problem.IsHypothesis (P.split h) := by
  obtain ⟨nonzero, -, -, -, budgets, -, bounds⟩ := wellFormed
  unfold Problem.lift at run
  unfold Problem.split
  split at run <;> simp only [bind_ok, require_ok, pure_ok, exists_unit] at run
  next none => subst run; exact ⟨rfl, rfl, nonzero, budgets, by rwa [if_pos none]⟩
  next some =>
    obtain ⟨⟨scales, -⟩, rfl⟩ := run
    obtain ⟨⟨length, origin⟩, ball⟩ := hypothesis
    have norm := (bounds.resolve_left (by simpa using some)).1
    rw [if_neg some]
    refine ⟨rfl, rfl, Nat.mul_pos nonzero scales, budgets ▸ length_pairs .., ⟨length ▸ length_pairs .., origin⟩, ?_⟩
    simpa only [Problem.budgeted, norm, Norm.dual, size_parts] using ball

end Certcheck
