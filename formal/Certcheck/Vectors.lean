import Certcheck.Casts
/-! # Inner products, Hölder's inequality, and the same operations on integers -/
namespace Certcheck
open Lean.Grind OrderedRing

variable {K : Type} [OrderedField K]

/-- `u + k • v`, where the shorter list is filled up with zeros. -/
@[specialize] def addScaled {α : Type} [Add α] [Mul α] (k : α) : List α → List α → List α
  | a :: u, b :: v => (a + k * b) :: addScaled k u v
  | [], b :: v => k * b :: addScaled k [] v
  | u, [] => u

@[simp] theorem dot_nil_left (v : List K) : dot [] v = 0 := by simp [dot]
@[simp] theorem dot_nil_right (u : List K) : dot u [] = 0 := by simp [dot]
@[simp] theorem dot_cons (a b : K) (u v : List K) : dot (a :: u) (b :: v) = a * b + dot u v := rfl

theorem dot_comm (u v : List K) : dot u v = dot v u := by
  induction u generalizing v <;> cases v <;> simp <;> grind

theorem dot_addScaled (k : K) (z u v : List K) : dot z (addScaled k u v) = dot z u + k * dot z v := by
  induction z generalizing u v with
  | nil => simp; grind
  | cons c z ih => cases u <;> cases v <;> simp [addScaled, ih] <;> grind

theorem mul_self_nonneg (a : K) : 0 ≤ a * a := by
  have := sq_nonneg (a := a)
  grind

theorem dot_self_nonneg (u : List K) : 0 ≤ dot u u := by
  induction u with
  | nil => simp
  | cons a u ih => have := mul_self_nonneg a; simp; grind

theorem dot_eq_zero_of_self {u : List K} (h : dot u u ≤ 0) (v : List K) : dot u v = 0 := by
  induction u generalizing v with
  | nil => simp
  | cons a u ih =>
    have := mul_self_nonneg a
    have := dot_self_nonneg u
    rw [dot_cons] at h
    have : a = 0 := Classical.byContradiction fun nonzero => by have := sq_pos nonzero; grind
    have rest := ih (by grind)
    cases v <;> simp [rest] <;> grind

theorem abs_nonneg (a : K) : 0 ≤ abs a := by unfold abs larger; grind

theorem mul_le_abs_mul {a b m : K} (h : abs b ≤ m) : a * b ≤ abs a * m := by
  unfold abs larger at *
  split
  · have := mul_le_mul_of_nonpos_left (a := -m) (b := b) (c := a) (by grind) (by grind); grind
  · exact mul_le_mul_of_nonneg_left (by grind) (by grind)

theorem size_nonneg (p : Norm) (v : List K) : 0 ≤ p.size v := by
  cases p
  case two => exact dot_self_nonneg v
  all_goals induction v with
    | nil => simp [Norm.size]
    | cons a v ih => have := abs_nonneg a; simp only [Norm.size, List.map, List.foldr] at *; grind [larger]

/-- Hölder's inequality for 1 and ∞. -/
theorem dot_le_mul (u v : List K) {m : K} (h : Norm.infinity.size v ≤ m) : dot u v ≤ Norm.one.size u * m := by
  induction u generalizing v with
  | nil => simp [Norm.size]; grind
  | cons a u ih =>
    cases v with
    | nil => simpa using mul_nonneg (size_nonneg .one (a :: u)) (by simpa [Norm.size] using h)
    | cons b v =>
      simp only [Norm.size, List.map, List.foldr, dot_cons] at *
      have := ih v (by grind [larger])
      have := mul_le_abs_mul (a := a) (b := b) (m := m) (by grind [larger])
      grind

theorem dot_le_size {p : Norm} (notTwo : p ≠ .two) {u : List K} (ball : p.dual.size u ≤ 1) (v : List K) :
    dot u v ≤ p.size v := by
  cases p
  · have := dot_le_mul v u ball
    rw [dot_comm]; grind
  · contradiction
  · have := dot_le_mul u v (Std.le_refl _)
    have := mul_le_mul_of_nonneg_right ball (size_nonneg .infinity v)
    simp only [Norm.dual] at this; grind

/-- For p = 2 everything follows from the squared length of `v − r • u`. -/
theorem distance_le {u : List K} (ball : dot u u ≤ 1) (v : List K) (r : K) :
    dot (addScaled (-r) v u) (addScaled (-r) v u) ≤ dot v v - 2 * (r * dot u v) + r * r := by
  have := mul_le_mul_of_nonneg_left ball (mul_self_nonneg r)
  rw [dot_addScaled, dot_comm _ v, dot_comm (addScaled _ _ _) u, dot_addScaled, dot_addScaled, dot_comm v u]
  grind

theorem sq_le_of_le_dot {u v : List K} {r : K} (ball : dot u u ≤ 1) (nonneg : 0 ≤ r) (h : r ≤ dot u v) :
    r * r ≤ dot v v := by
  have := distance_le ball v r
  have := dot_self_nonneg (addScaled (-r) v u)
  have := mul_le_mul_of_nonneg_left h nonneg
  grind

theorem mul_self_lt {a b : K} (nonneg : 0 ≤ a) (h : a < b) : a * a < b * b := by
  have := mul_pos (a := b - a) (b := b + a) (by grind) (by grind)
  grind

theorem sq_lt_of_lt_dot {u v : List K} {r : K} (ball : dot u u ≤ 1) (nonneg : 0 ≤ r) (h : r < dot u v) :
    r * r < dot v v := by
  have := sq_le_of_le_dot (r := dot u v) ball (by grind) (Std.le_refl _)
  have := mul_self_lt nonneg h
  grind

/-- Only `u = v / r` in the unit ball reaches `r` on a vector `v` of length `r`. -/
theorem pinned {u v : List K} {r : K} (ball : dot u u ≤ 1) (nonneg : 0 ≤ r) (length : dot v v = r * r)
    (h : r ≤ dot u v) (other : List K) : r * dot u other = dot v other := by
  have := distance_le ball v r
  have := mul_le_mul_of_nonneg_left h nonneg
  have zero := dot_eq_zero_of_self (u := addScaled (-r) v u) (by grind) other
  rw [dot_comm, dot_addScaled, dot_comm other, dot_comm other] at zero
  grind

def intDot : List Int → List Int → Int
  | a :: u, b :: v => a * b + intDot u v
  | _, _ => 0

/-- `Norm.size` in `Nat`, whose arithmetic stays in machine words longer than that of `Int`. -/
def Norm.intSize : Norm → List Int → Nat
  | _, [] => 0
  | .one, a :: v => a.natAbs + intSize .one v
  | .two, a :: v => a.natAbs * a.natAbs + intSize .two v
  | .infinity, a :: v => max a.natAbs (intSize .infinity v)

theorem ofInt_intDot (u v : List Int) : (ofInt (intDot u v) : K) = dot (u.map ofInt) (v.map ofInt) := by
  induction u generalizing v <;> cases v <;> simp [intDot, *]

theorem ofInt_addScaled (k : Int) (u v : List Int) :
    (addScaled k u v).map (ofInt (K := K)) = addScaled (ofInt k) (u.map ofInt) (v.map ofInt) := by
  induction v generalizing u <;> cases u <;> simp [addScaled, *]

theorem ofInt_intSize (p : Norm) (v : List Int) : (ofInt (p.intSize v) : K) = p.size (v.map ofInt) := by
  induction v with
  | nil => cases p <;> simp [Norm.intSize, Norm.size]
  | cons a v ih =>
    have cast_max (m n : Nat) : ((max m n : Nat) : Int) = max (m : Int) n := by omega
    cases p <;> simp only [Norm.size] at ih <;>
      simp only [Norm.intSize, Norm.size, Int.natCast_add, Int.natAbs_mul_self, cast_max, ofInt_add, ofInt_mul,
        ofInt_max, ofInt_natAbs, ih, List.map, List.foldr, dot_cons]

theorem dot_zeros (u : List K) {v : List Int} (h : v.all (· == 0)) : dot u (v.map ofInt) = 0 := by
  induction u generalizing v <;> cases v <;> simp_all
  grind

end Certcheck
