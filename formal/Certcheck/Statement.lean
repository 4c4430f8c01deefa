/-!
# What a claim means

This file is the whole statement. It uses only Lean's core library, and nothing of the checker.
-/
namespace Certcheck
open Lean.Grind Std Classical

/-- A field with a total order that respects `+` and `*`. The real numbers are one. -/
class OrderedField (K : Type) extends Field K, LE K, LT K, IsLinearOrder K, LawfulOrderLT K, OrderedRing K

variable {K : Type} [OrderedField K]

def ofInt (n : Int) : K := Ring.intCast.intCast n
def ofRat (q : Rat) : K := ofInt q.num / ofInt q.den
noncomputable def larger (a b : K) : K := if a ≤ b then b else a
noncomputable def abs (a : K) : K := larger a (-a)

def dot : List K → List K → K
  | a :: u, b :: v => a * b + dot u v
  | _, _ => 0

inductive Norm | one | two | infinity deriving DecidableEq

def Norm.dual : Norm → Norm | one => infinity | two => two | infinity => one

/-- The norm of `v`, but its square for p = 2, since a field need not have square roots. -/
noncomputable def Norm.size : Norm → List K → K
  | one, v => (v.map abs).foldr (· + ·) 0
  | two, v => dot v v
  | infinity, v => (v.map abs).foldr larger 0

/-- `length` is the norm of `v`. -/
def Norm.IsLength (p : Norm) (v : List K) (length : K) : Prop :=
  0 ≤ length ∧ p.size v = match p with | two => length * length | _ => length

/-- The point `x / denominator`, with the label +1 or −1 and the weight `weight / weightDenominator`. -/
structure Row where (x : List Int) (positive : Bool) (weight : Nat)
structure Sample where (dimension denominator weightDenominator : Nat) (rows : List Row)

def Sample.weightOf (S : Sample) (rows : List Row) : Rat := ((rows.map (·.weight)).sum : Nat) / S.weightDenominator

/-- An end that is `none` is open. -/
structure Interval where (low high : Option Rat)

def Interval.Has (I : Interval) (x : Rat) : Prop := (∀ low ∈ I.low, low ≤ x) ∧ ∀ high ∈ I.high, x ≤ high

/-- How far `x - reach` (if `down`) or `x + reach` lies outside the interval. -/
def Interval.cut (I : Interval) (x reach : Rat) (down : Bool) : Rat :=
  if down then I.low.elim 0 fun low => max 0 (low - (x - reach)) else I.high.elim 0 fun high => max 0 (x + reach - high)

/-- Feature j may move by `budget[j] * t[j]`, where the `norm` of t is at most `gamma`, but not out of `bounds[j]`. -/
structure Problem extends Sample where
  (gamma : Rat) (norm : Norm) (intercept : Bool) (budget : List Rat) (bounds : List Interval)

def Problem.WellFormed (P : Problem) : Prop :=
  0 < P.denominator ∧ 0 < P.weightDenominator ∧ (∀ row ∈ P.rows, row.x.length = P.dimension) ∧
  0 ≤ P.gamma ∧ P.budget.length = P.dimension ∧ (∀ β ∈ P.budget, 0 ≤ β) ∧
  (P.bounds = [] ∨ P.norm = .infinity ∧ P.bounds.length = P.dimension ∧
    ∀ row ∈ P.rows, ∀ cell ∈ P.bounds.zip row.x, cell.1.Has (cell.2 / P.denominator))

structure Halfspace (K : Type) where (w : List K) (b : K)

def Halfspace.cast (h : Halfspace Rat) : Halfspace K := ⟨h.w.map ofRat, ofRat h.b⟩

def Problem.Fits (P : Problem) (h : Halfspace K) : Prop := h.w.length = P.dimension ∧ (P.intercept = false → h.b = 0)

def Problem.budgeted (P : Problem) (h : Halfspace K) : List K := List.zipWith (ofRat · * ·) P.budget h.w

def Problem.IsHypothesis (P : Problem) (h : Halfspace K) : Prop := P.Fits h ∧ P.norm.dual.size (P.budgeted h) ≤ 1

def Sample.score (S : Sample) (h : Halfspace K) (row : Row) : K :=
  dot h.w (row.x.map ofInt) / ofInt S.denominator + h.b

/-- A score exactly on the margin is right only for the label `ties`, which is +1 (`true`) for hypotheses. -/
def Right (score margin : K) (positive ties : Bool) : Prop :=
  let signed := if positive then score else -score
  if positive = ties then margin ≤ signed else margin < signed

/-- How much the bounds take off the harm that the worst move does to a row's score. It is 0 without bounds. -/
noncomputable def Problem.relief (P : Problem) (h : Halfspace K) (gamma : Rat) (row : Row) : K :=
  let part : Interval × Rat → K × Int → K := fun (bounds, β) (w, x) =>
    abs w * ofRat (bounds.cut (x / P.denominator) (gamma * β) (down := decide (0 ≤ w) == row.positive))
  (List.zipWith part (P.bounds.zip P.budget) (h.w.zip row.x)).foldr (· + ·) 0

/-- The weight of the rows that miss the margin `gamma * length`, less their relief. -/
noncomputable def Problem.errorAt (P : Problem) (h : Halfspace K) (gamma : Rat) (length : K) (ties : Bool) : Rat :=
  P.weightOf <| P.rows.filter fun row =>
    ¬ Right (P.score h row) (ofRat gamma * length - P.relief h gamma row) row.positive ties

noncomputable def Problem.error (P : Problem) (h : Halfspace K) : Rat := P.errorAt h P.gamma 1 true

inductive Verdict | pass | fail | undecided

/-- What a `certify` claim says about a model. -/
structure Judgement where
  (model : Halfspace Rat) (ties asGiven : Bool) (nu delta epsilon error : Rat) (verdict : Verdict)

/-- An `opt` claim says whether its bounds meet. -/
inductive Kind | opt (optimal : Bool) | certify (judgement : Judgement)

structure Claim extends Problem where (total lower upper : Rat) (witness : Halfspace Rat) (kind : Kind)

def Judgement.Holds (K : Type) [OrderedField K] (J : Judgement) (C : Claim) : Prop :=
  let model : Halfspace K := J.model.cast
  let errorAt (length : K) := C.errorAt model ((1 - J.nu) * C.gamma) length J.ties
  let outside := J.asGiven = true ∧ ¬ C.IsHypothesis model
  let within (h : Halfspace K) := J.error ≤ (1 + J.delta) * C.error h + J.epsilon * C.total
  C.Fits model ∧
  -- `error` is the model's error. The margin grows with the model's length, unless the vector is judged as it is.
  (if J.asGiven = true ∨ (C.intercept = false ∧ ∀ w ∈ J.model.w, w = 0) then errorAt 1 = J.error
   else ∀ length, C.norm.dual.IsLength (C.budgeted model) length → errorAt length = J.error) ∧
  match J.verdict with
  | .pass => ¬ outside ∧ ∀ h, C.IsHypothesis h → within h
  | .fail => outside ∨ ∃ h, C.IsHypothesis h ∧ ¬ within h
  | .undecided => True

/-- `lower ≤ OPT ≤ upper`, where OPT is the least error of a hypothesis over `K`; and what the claim's kind adds. -/
def Claim.Holds (K : Type) [OrderedField K] (C : Claim) : Prop :=
  let witness : Halfspace K := C.witness.cast
  C.WellFormed ∧ C.total = C.weightOf C.rows ∧
  (∀ h : Halfspace K, C.IsHypothesis h → C.lower ≤ C.error h) ∧
  C.IsHypothesis witness ∧ C.error witness = C.upper ∧
  match C.kind with
  | .opt optimal => (optimal = true ↔ C.lower = C.upper)
  | .certify judgement => judgement.Holds K C

end Certcheck
