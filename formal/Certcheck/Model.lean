import Certcheck.Lifting
/-! # The length and the error of a halfspace with rational weights, such as the witness -/
namespace Certcheck
open Lean.Grind

variable {K : Type} [OrderedField K]

def Norm.ratSize : Norm → List Rat → Rat
  | _, [] => 0
  | .one, a :: v => max a (-a) + ratSize .one v
  | .two, a :: v => a * a + ratSize .two v
  | .infinity, a :: v => max (max a (-a)) (ratSize .infinity v)

theorem ofRat_ratSize (p : Norm) (v : List Rat) : (ofRat (p.ratSize v) : K) = p.size (v.map ofRat) := by
  induction v with
  | nil => cases p <;> simp [Norm.ratSize, Norm.size]
  | cons a v ih => cases p <;> simp_all [Norm.ratSize, Norm.size, ofRat_max, abs]

def Problem.modelSize (P : Problem) (h : Halfspace Rat) : Rat := P.norm.dual.ratSize (List.zipWith (· * ·) P.budget h.w)

theorem ofRat_modelSize (P : Problem) (h : Halfspace Rat) :
    (ofRat (P.modelSize h) : K) = P.norm.dual.size (P.budgeted h.cast) := by
  simp [Problem.modelSize, ofRat_ratSize, Problem.budgeted, Halfspace.cast, List.map_zipWith, List.zipWith_map_right]

def Problem.fits (P : Problem) (h : Halfspace Rat) : Bool := h.w.length = P.dimension ∧ (P.intercept = false → h.b = 0)

theorem fits_iff (P : Problem) (h : Halfspace Rat) : P.Fits (h.cast : Halfspace K) ↔ P.fits h := by
  simp only [Problem.Fits, Problem.fits, Halfspace.cast, ← ofRat_zero (K := K), ofRat_inj, List.length_map,
    decide_eq_true_eq]

def Problem.contains (P : Problem) (h : Halfspace Rat) : Bool := P.fits h && P.modelSize h ≤ 1

theorem contains_iff (P : Problem) (h : Halfspace Rat) : P.IsHypothesis (h.cast : Halfspace K) ↔ P.contains h := by
  rw [Problem.IsHypothesis, fits_iff, ← ofRat_modelSize, ← ofRat_one, ofRat_le]
  simp [Problem.contains]

/-- `Right`, given the square of the margin, since the margin itself may be irrational. -/
def isRight (score square : Rat) (positive ties : Bool) : Bool :=
  let signed := if positive then score else -score
  0 ≤ signed && if positive = ties then square ≤ signed * signed else square < signed * signed

theorem isRight_iff {score square : Rat} {margin : K} (nonneg : 0 ≤ margin) (squared : margin * margin = ofRat square)
    (positive ties : Bool) : Right (ofRat score) margin positive ties ↔ isRight score square positive ties := by
  have signed : (if positive then ofRat score else -ofRat score : K) = ofRat (if positive then score else -score) := by
    split <;> simp
  simp only [Right, isRight, signed]
  generalize (if positive then score else -score) = s
  have := @ofRat_nonneg K _ s
  have le := @ofRat_le K _ square (s * s)
  have lt := @ofRat_lt K _ square (s * s)
  have above := @mul_self_lt K _ margin (ofRat s) nonneg
  have under := @mul_self_lt K _ (ofRat s) margin
  have equal : margin = ofRat s → margin * margin = ofRat s * ofRat s := fun h => h ▸ rfl
  rw [ofRat_mul, ← squared] at le lt
  clear squared signed
  generalize margin * margin = a, (ofRat s * ofRat s : K) = b, s * s = c at *
  grind

/-- The score as a function of the row. It works on integers, over the weights' common denominator. -/
def Sample.scorer (S : Sample) (h : Halfspace Rat) : Checked (Row → Rat) := do
  let scale := commonDenominator h.w
  require (scale * S.denominator ≠ 0 ∧ ∀ w ∈ h.w, (w * scale).den = 1) "the scaling is not exact"
  let numerators := h.w.map fun w : Rat => (w * scale).num
  return fun row => mkRat (intDot numerators row.x) (scale * S.denominator) + h.b

theorem dot_numerators {scale : Nat} {w : List Rat} (whole : ∀ a ∈ w, (a * scale).den = 1) (x : List K) :
    dot ((w.map fun a : Rat => (a * scale).num).map ofInt) x = dot (w.map ofRat) x * ofInt scale := by
  induction w generalizing x with
  | nil => simp; grind
  | cons a w ih =>
    rw [List.forall_mem_cons] at whole
    cases x <;> simp only [List.map_cons, dot_cons, dot_nil_right, ih whole.2, ofInt_num whole.1, ofRat_mul,
      ofRat_natCast] <;> grind

theorem scorer_sound {S : Sample} {h score} (run : S.scorer h = .ok score) (row : Row) :
    S.score (h.cast : Halfspace K) row = ofRat (score row) := by
  simp only [Sample.scorer, bind_ok, require_ok, pure_ok, exists_unit] at run
  generalize commonDenominator _ = scale at run
  obtain ⟨⟨nonzero, whole⟩, rfl⟩ := run
  have fraction := ofRat_mkRat (K := K) (intDot (h.w.map fun w : Rat => (w * scale).num) row.x) nonzero
  rw [ofInt_intDot, dot_numerators whole, Int.natCast_mul, ofInt_mul] at fraction
  have ne (n : Nat) (h : n ≠ 0) : (ofInt n : K) ≠ 0 := by have := ofInt_pos (K := K) (a := n) (by omega); grind
  have := ne _ (Nat.mul_ne_zero_iff.1 nonzero).1
  have := ne _ (Nat.mul_ne_zero_iff.1 nonzero).2
  simp only [Sample.score, Halfspace.cast, ofRat_add]
  clear ne whole nonzero
  grind

def Problem.splitModel (P : Problem) (h : Halfspace Rat) : Halfspace Rat :=
  if P.bounds.isEmpty then h else ⟨h.w.flatMap fun w => [max 0 w, max 0 (-w)], h.b⟩

theorem splitModel_cast (P : Problem) (h : Halfspace Rat) : ((P.splitModel h).cast : Halfspace K) = P.split h.cast := by
  unfold Problem.splitModel Problem.split
  split <;> simp [Halfspace.cast, parts, List.map_flatMap, List.flatMap_map, ofRat_max]

/-- `stretch` is the square of the length by which the margin is multiplied. -/
def Problem.modelError (P : Problem) (h : Halfspace Rat) (gamma stretch : Rat) (ties : Bool) : Checked Rat := do
  let lifted ← P.lift gamma
  let score ← lifted.problem.scorer (P.splitModel h)
  let square := gamma * gamma * stretch
  return P.weightOf (P.rows.filter fun row => !isRight (score (lifted.row row)) square row.positive ties)

theorem modelError_sound {P : Problem} {h gamma stretch ties error}
    (run : P.modelError h gamma stretch ties = .ok error)
    (wellFormed : P.WellFormed) (fits : P.fits h) (nonneg : 0 ≤ gamma) {length : K} (long : 0 ≤ length)
    (squared : length * length = ofRat stretch) : P.errorAt h.cast gamma length ties = error := by
  simp only [Problem.modelError, bind_ok, pure_ok] at run
  obtain ⟨lifted, lifts, score, scored, rfl⟩ := run
  have same (score : Rat) := isRight_iff (score := score) (square := gamma * gamma * stretch)
    (OrderedRing.mul_nonneg (ofRat_nonneg.2 nonneg) long) (by simp only [ofRat_mul]; grind)
  refine congrArg _ (List.filter_congr fun row _ => ?_)
  simp [lift_right lifts wellFormed ((fits_iff (K := K) ..).2 fits), ← splitModel_cast, scorer_sound scored, same]

end Certcheck
