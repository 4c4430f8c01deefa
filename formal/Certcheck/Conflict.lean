import Certcheck.Checking
import Certcheck.Vectors
/-! # Conflicts: literals that no hypothesis satisfies together -/
namespace Certcheck
open Lean.Grind Classical

variable {K : Type} [OrderedField K]

/-- `⟨u, a⟩ + ⟨f, c⟩ ≥ r`, or `> r` if strict. A point is the inequality which says that it is right. -/
structure Inequality where (a c : List Int) (r : Int) (strict : Bool)
  deriving Inhabited

/-- A hypothesis as the proof rules see it: `u` lies in the unit ball, and `f` is unrestricted. -/
structure Candidate (K : Type) [OrderedField K] (p : Norm) where
  (u f : List K)
  ball : p.dual.size u ≤ 1

variable {p : Norm}

def Candidate.slack (z : Candidate K p) (e : Inequality) : K :=
  dot z.u (e.a.map ofInt) + dot z.f (e.c.map ofInt) - ofInt e.r

def Candidate.Satisfies (z : Candidate K p) (e : Inequality) : Prop :=
  if e.strict then 0 < z.slack e else 0 ≤ z.slack e

noncomputable def Candidate.wrong (z : Candidate K p) (points : Array Inequality) (i : Nat) : Bool :=
  ¬ z.Satisfies (points.getD i default)

/-- Literal 2i says that point i is right, and 2i + 1 that it is wrong. -/
def Literal.Holds (wrong : Nat → Bool) (literal : Nat) : Prop := wrong (literal / 2) = true ↔ literal % 2 = 1

def IsConflict (wrong : Nat → Bool) (literals : List Nat) : Prop := ∃ l ∈ literals, ¬ Literal.Holds wrong l

structure Term where (literal multiplier : Nat)

/-- With `refuted > 0`, that many terms at the end are the second part of the pin rule. -/
structure Conflict where (terms : List Term) (refuted : Nat) (long : Bool)

@[inline] def addTerm (points : Array Inequality) (sum : Inequality) (term : Term) : Checked Inequality := do
  require (term.literal / 2 < points.size ∧ 0 < term.multiplier)
    "a conflict has an unknown literal or a multiplier of 0"
  let point := points.getD (term.literal / 2) default
  let negated := term.literal % 2 == 1
  let k : Int := if negated then -term.multiplier else term.multiplier
  let ⟨a, c, r, strict⟩ := sum
  return ⟨addScaled k a point.a, addScaled k c point.c, r + k * point.r, strict || point.strict != negated⟩

def addUp (points : Array Inequality) (terms : List Term) : Checked Inequality := do
  let sum ← terms.foldlM (addTerm points) ⟨[], [], 0, false⟩
  require (sum.c.all (· == 0)) "the intercept or a free weight does not cancel in a conflict"
  return sum

/-- `small ≤ large` contradicts a strict inequality, and `small < large` contradicts any. -/
@[inline] def below (small large : Int) (strict : Bool) : Bool := small < large || (strict && small == large)

def holderRule (p : Norm) (sum : Inequality) : Bool :=
  0 ≤ sum.r && below (p.intSize sum.a) (match p with | .two => sum.r * sum.r | _ => sum.r) sum.strict

def pinRule (p : Norm) (pin other : Inequality) : Bool :=
  p matches .two && 0 < pin.r && p.intSize pin.a == pin.r * pin.r &&
    below (intDot pin.a other.a) (pin.r * other.r) other.strict

def Conflict.check (p : Norm) (points : Array Inequality) (conflict : Conflict) : Checked Unit := do
  if conflict.refuted = 0 then
    require (holderRule p (← addUp points conflict.terms)) "a conflict does not follow Hölder's rule"
  else
    let cut := conflict.terms.length - conflict.refuted
    let pin ← addUp points (conflict.terms.take cut)
    let other ← addUp points (conflict.terms.drop cut)
    require (pinRule p pin other) "a conflict does not follow the pin rule"

/-- The pin rule may need a literal in both of its parts, and the steps see it once. -/
def Conflict.literals (conflict : Conflict) : List Nat :=
  let literals := conflict.terms.map (·.literal)
  if conflict.long then literals.eraseDups else literals

theorem addTerm_sound {z : Candidate K p} {points sum term next} (run : addTerm points sum term = .ok next)
    (holds : Literal.Holds (z.wrong points) term.literal) (before : z.Satisfies sum) : z.Satisfies next := by
  simp only [addTerm, bind_ok, require_ok, pure_ok, exists_unit] at run
  obtain ⟨⟨-, positive⟩, rfl⟩ := run
  simp only [Literal.Holds, Candidate.wrong, decide_eq_true_eq] at holds
  generalize points.getD (term.literal / 2) default = point at *
  have linear (k : Int) (strict : Bool) :
      z.slack ⟨addScaled k sum.a point.a, addScaled k sum.c point.c, sum.r + k * point.r, strict⟩ =
        z.slack sum + ofInt k * z.slack point := by
    simp only [Candidate.slack, ofInt_addScaled, dot_addScaled, ofInt_add, ofInt_mul]; grind
  have k := ofInt_pos (K := K) (a := term.multiplier) (by omega)
  have less := Field.IsOrdered.mul_lt_mul_iff_of_pos_left (a := z.slack point) (b := 0) k
  have more := Field.IsOrdered.mul_lt_mul_iff_of_pos_left (a := 0) (b := z.slack point) k
  simp only [Candidate.Satisfies, linear] at *
  by_cases odd : term.literal % 2 = 1 <;> simp only [odd, beq_iff_eq, if_true, if_false, ofInt_neg] <;> grind

/-- What a sum says, once its unrestricted part has cancelled. -/
def Reaches (value goal : K) (strict : Bool) : Prop := goal ≤ value ∧ (strict → goal < value)

theorem addUp_sound {z : Candidate K p} {points terms sum} (run : addUp points terms = .ok sum)
    (hold : ∀ term ∈ terms, Literal.Holds (z.wrong points) term.literal) :
    Reaches (dot z.u (sum.a.map ofInt)) (ofInt sum.r) sum.strict := by
  simp only [addUp, bind_ok, require_ok, pure_ok, exists_unit] at run
  obtain ⟨sum, fold, cancels, rfl⟩ := run
  have := foldlM_keeps z.Satisfies fold (by simp [Candidate.Satisfies, Candidate.slack]; grind)
    fun _ _ term member one => addTerm_sound one (hold term member)
  simp only [Candidate.Satisfies, Candidate.slack, dot_zeros z.f cancels] at this
  unfold Reaches; grind

theorem below_sound {small large : Int} {strict : Bool} (h : below small large strict) :
    ¬ Reaches (ofInt small : K) (ofInt large) strict := by
  simp only [Reaches, ofInt_le, ofInt_lt]; grind [below]

theorem holderRule_sound (z : Candidate K p) {sum : Inequality} (rule : holderRule p sum) :
    ¬ Reaches (dot z.u (sum.a.map ofInt)) (ofInt sum.r) sum.strict := by
  simp only [holderRule, Bool.and_eq_true, decide_eq_true_eq] at rule
  have nonneg : (0 : K) ≤ ofInt sum.r := ofInt_zero (K := K) ▸ ofInt_le.2 rule.1
  refine fun reaches => below_sound (K := K) rule.2 ?_
  rw [ofInt_intSize]
  split
  · rw [ofInt_mul]
    exact ⟨sq_le_of_le_dot z.ball nonneg reaches.1, fun strict => sq_lt_of_lt_dot z.ball nonneg (reaches.2 strict)⟩
  next notTwo =>
    have := dot_le_size notTwo z.ball (sum.a.map ofInt)
    unfold Reaches at *; grind

theorem pinRule_sound (z : Candidate K p) {pin other : Inequality} (rule : pinRule p pin other)
    (reaches : ofInt pin.r ≤ dot z.u (pin.a.map ofInt)) :
    ¬ Reaches (dot z.u (other.a.map ofInt)) (ofInt other.r) other.strict := by
  cases p <;> simp [pinRule] at rule
  obtain ⟨⟨positive, length⟩, fails⟩ := rule
  have positive := ofInt_pos (K := K) positive
  have length := congrArg (ofInt (K := K)) length
  rw [ofInt_intSize, ofInt_mul] at length
  have := below_sound (K := K) fails
  rwa [ofInt_intDot, ← pinned z.ball (Std.le_of_lt positive) length reaches, ofInt_mul, Reaches,
    Field.IsOrdered.mul_le_mul_iff_of_pos_left positive, Field.IsOrdered.mul_lt_mul_iff_of_pos_left positive] at this

theorem Conflict.sound {points conflict} (run : check p points conflict = .ok ()) (z : Candidate K p) :
    IsConflict (z.wrong points) conflict.literals := byContradiction fun none => by
  have hold : ∀ term ∈ conflict.terms, Literal.Holds (z.wrong points) term.literal := fun term member =>
    byContradiction fun fails => none ⟨_, by unfold literals; split <;> simp <;> grind, fails⟩
  unfold check at run
  split at run <;> simp only [bind_ok, require_ok] at run
  · obtain ⟨sum, added, rule⟩ := run
    exact holderRule_sound z rule (addUp_sound added hold)
  · obtain ⟨pin, first, other, second, rule⟩ := run
    exact pinRule_sound z rule (addUp_sound first fun term member => hold term (List.mem_of_mem_take member)).1
      (addUp_sound second fun term member => hold term (List.mem_of_mem_drop member))

end Certcheck
