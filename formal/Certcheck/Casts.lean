import Certcheck.Statement
/-! # The integers and the rationals inside an ordered field -/
namespace Certcheck
open Lean.Grind

variable {K : Type} [OrderedField K]

@[simp] theorem ofInt_zero : (ofInt 0 : K) = 0 := Ring.intCast_zero
@[simp] theorem ofInt_one : (ofInt 1 : K) = 1 := Ring.intCast_one
@[simp] theorem ofInt_add (a b : Int) : (ofInt (a + b) : K) = ofInt a + ofInt b := Ring.intCast_add a b
@[simp] theorem ofInt_mul (a b : Int) : (ofInt (a * b) : K) = ofInt a * ofInt b := Ring.intCast_mul a b
@[simp] theorem ofInt_neg (a : Int) : (ofInt (-a) : K) = -ofInt a := Ring.intCast_neg a

theorem ofInt_pos {a : Int} (h : 0 < a) : (0 : K) < ofInt a := OrderedRing.pos_intCast_of_pos a h

theorem ofInt_lt {a b : Int} : (ofInt a : K) < ofInt b ↔ a < b := by
  refine ⟨OrderedRing.lt_of_intCast_lt_intCast a b, fun h => ?_⟩
  have := ofInt_pos (K := K) (a := b + -a) (by omega)
  simp only [ofInt_add, ofInt_neg] at this
  grind

theorem ofInt_le {a b : Int} : (ofInt a : K) ≤ ofInt b ↔ a ≤ b := by
  have := @ofInt_lt K _ b a
  grind

theorem ofInt_natAbs (a : Int) : (ofInt a.natAbs : K) = abs (ofInt a) := by
  have := @ofInt_le K _ a (-a)
  unfold abs larger
  rw [ofInt_neg] at this
  split
  · rw [← ofInt_neg]; congr 1; grind
  · congr 1; grind

theorem ofInt_max (a b : Int) : (ofInt (max a b) : K) = larger (ofInt a) (ofInt b) := by
  simp only [larger, ofInt_le, Int.max_def]
  split <;> rfl

theorem ofInt_den_pos (q : Rat) : (0 : K) < ofInt q.den := ofInt_pos (by have := q.den_pos; omega)

theorem ofRat_mul_den (q : Rat) : (ofRat q : K) * ofInt q.den = ofInt q.num := by
  have := ofInt_den_pos (K := K) q
  have : (ofInt q.den : K) ≠ 0 := by grind
  unfold ofRat
  grind

theorem mul_right_cancel {a b c : K} (positive : 0 < c) (h : a * c = b * c) : a = b := by
  have : c ≠ 0 := by grind
  grind

/-- A fraction need not be in lowest terms. -/
theorem ofRat_mkRat (n : Int) {d : Nat} (h : d ≠ 0) : (ofRat (mkRat n d) : K) * ofInt d = ofInt n := by
  have cross := congrArg (ofInt (K := K)) ((Rat.mkRat_eq_iff (mkRat n d).den_nz h).1 (Rat.mkRat_self (mkRat n d)))
  have := ofRat_mul_den (K := K) (mkRat n d)
  simp only [ofInt_mul] at cross
  apply mul_right_cancel (ofInt_den_pos (mkRat n d))
  grind

@[simp] theorem ofRat_intCast (n : Int) : (ofRat (n : Rat) : K) = ofInt n := by
  have := ofRat_mul_den (K := K) n
  simp at this
  grind

@[simp] theorem ofRat_natCast (n : Nat) : (ofRat (n : Rat) : K) = ofInt n := ofRat_intCast n
@[simp] theorem ofRat_zero : (ofRat 0 : K) = 0 := (ofRat_intCast 0).trans ofInt_zero
@[simp] theorem ofRat_one : (ofRat 1 : K) = 1 := (ofRat_intCast 1).trans ofInt_one

@[simp] theorem ofRat_add (a b : Rat) : (ofRat (a + b) : K) = ofRat a + ofRat b := by
  have h := ofRat_mkRat (K := K) (a.num * b.den + b.num * a.den) (Nat.mul_ne_zero a.den_nz b.den_nz)
  simp only [← Rat.add_def', Int.natCast_mul, ofInt_mul, ofInt_add, ← ofRat_mul_den] at h
  apply mul_right_cancel (OrderedRing.mul_pos (ofInt_den_pos a) (ofInt_den_pos b))
  grind

@[simp] theorem ofRat_mul (a b : Rat) : (ofRat (a * b) : K) = ofRat a * ofRat b := by
  have h := ofRat_mkRat (K := K) (a.num * b.num) (Nat.mul_ne_zero a.den_nz b.den_nz)
  simp only [← Rat.mul_def', Int.natCast_mul, ofInt_mul, ← ofRat_mul_den] at h
  apply mul_right_cancel (OrderedRing.mul_pos (ofInt_den_pos a) (ofInt_den_pos b))
  grind

@[simp] theorem ofRat_neg (a : Rat) : (ofRat (-a) : K) = -ofRat a := by
  have := ofRat_add (K := K) a (-a)
  rw [Rat.add_neg_cancel, ofRat_zero] at this
  grind

theorem ofRat_nonneg {a : Rat} : (0 : K) ≤ ofRat a ↔ 0 ≤ a := by
  rw [← Rat.num_nonneg, ← ofInt_le (K := K), ← ofRat_mul_den, ofInt_zero,
    ← Field.IsOrdered.mul_le_mul_iff_of_pos_right (ofInt_den_pos a), Semiring.zero_mul]

theorem ofRat_le {a b : Rat} : (ofRat a : K) ≤ ofRat b ↔ a ≤ b := by
  have := @ofRat_nonneg K _ (b + -a)
  rw [ofRat_add, ofRat_neg] at this
  grind

theorem ofRat_lt {a b : Rat} : (ofRat a : K) < ofRat b ↔ a < b := by
  have := @ofRat_le K _ b a
  grind

theorem ofRat_max (a b : Rat) : (ofRat (max a b) : K) = larger (ofRat a) (ofRat b) := by
  simp only [larger, ofRat_le, Rat.max_def]
  split <;> rfl

theorem ofRat_inj {a b : Rat} : (ofRat a : K) = ofRat b ↔ a = b := by
  have := @ofRat_le K _ a b
  have := @ofRat_le K _ b a
  grind

/-- Only a proposal: whoever uses it checks that it clears the denominators. -/
def commonDenominator (numbers : List Rat) : Nat := numbers.foldl (·.lcm ·.den) 1

theorem ofInt_num {q : Rat} (whole : q.den = 1) : (ofInt q.num : K) = ofRat q := by
  have := ofRat_mul_den (K := K) q
  simp [whole] at this
  grind

end Certcheck
