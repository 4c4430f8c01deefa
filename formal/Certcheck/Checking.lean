/-! # Checks that fail with a reason, and sums of weights -/
namespace Certcheck

abbrev Checked := Except String

@[macro_inline] def require (condition : Prop) [Decidable condition] (reason : String) : Checked Unit :=
  if condition then .ok () else .error reason

variable {α β : Type}

@[simp] theorem require_ok {condition : Prop} [Decidable condition] {reason : String} {done : Unit} :
    require condition reason = .ok done ↔ condition := by
  unfold require; split <;> simp [*]

@[simp] theorem bind_ok {x : Checked α} {f : α → Checked β} {b : β} :
    x >>= f = .ok b ↔ ∃ a, x = .ok a ∧ f a = .ok b := by
  cases x <;> simp [bind, Except.bind]

@[simp] theorem map_ok {x : Checked α} {f : α → β} {b : β} : f <$> x = .ok b ↔ ∃ a, x = .ok a ∧ f a = b := by
  cases x <;> simp [Functor.map, Except.map]

@[simp] theorem pure_ok {a b : α} : (pure a : Checked α) = .ok b ↔ a = b := by simp [pure, Except.pure]

@[simp] theorem exists_unit {p : Unit → Prop} : (∃ done, p done) ↔ p () := ⟨fun ⟨_, h⟩ => h, fun h => ⟨_, h⟩⟩

/-- What every step of a loop keeps, the loop keeps. -/
theorem foldlM_keeps (invariant : β → Prop) {f : β → α → Checked β} {items : List α} {first last : β}
    (run : items.foldlM f first = .ok last) (start : invariant first)
    (step : ∀ before after, ∀ item ∈ items, f before item = .ok after → invariant before → invariant after) :
    invariant last := by
  induction items generalizing first with
  | nil => simp at run; exact run ▸ start
  | cons item items ih =>
    simp only [List.foldlM_cons, bind_ok] at run
    obtain ⟨next, one, rest⟩ := run
    exact ih rest (step _ _ _ (by simp) one start) fun _ _ _ member => step _ _ _ (by simp [member])

@[inline] def sumTo (n : Nat) (f : Nat → Nat) : Nat := n.fold (fun i _ sum => sum + f i) 0

@[simp] theorem sumTo_zero (f : Nat → Nat) : sumTo 0 f = 0 := rfl
@[simp] theorem sumTo_succ (n : Nat) (f : Nat → Nat) : sumTo (n + 1) f = sumTo n f + f n := by simp [sumTo]

theorem sumTo_le {n : Nat} {f g : Nat → Nat} (h : ∀ i < n, f i ≤ g i) : sumTo n f ≤ sumTo n g := by
  induction n <;> simp <;> grind

theorem sumTo_add (n : Nat) (f g : Nat → Nat) : sumTo n f + sumTo n g = sumTo n fun i => f i + g i := by
  induction n <;> simp <;> omega

theorem sumTo_mul (n k : Nat) (f : Nat → Nat) : sumTo n f * k = sumTo n fun i => f i * k := by
  induction n <;> simp [Nat.add_mul, *]

theorem sumTo_update {n i : Nat} {f g : Nat → Nat} (same : ∀ j, j ≠ i → f j = g j) :
    if i < n then sumTo n f + g i = sumTo n g + f i else sumTo n f = sumTo n g := by
  induction n with
  | zero => simp
  | succ n ih => have := same n; simp only [sumTo_succ]; grind

theorem sumTo_eq_sum (n : Nat) (f : Nat → Nat) : sumTo n f = ((List.range n).map f).sum := by
  induction n <;> simp [List.range_succ, *]

/-- The weight of the chosen points. -/
@[inline] def cost (chosen : Nat → Bool) (weights : Array Nat) : Nat :=
  sumTo weights.size fun i => if chosen i then weights.getD i 0 else 0

theorem cost_set (chosen : Nat → Bool) {weights : Array Nat} {i : Nat} (h : i < weights.size) (value : Nat) :
    cost chosen (weights.set i value) + (if chosen i then weights[i] else 0) =
      cost chosen weights + if chosen i then value else 0 := by
  have := sumTo_update (n := weights.size) (i := i)
    (f := fun j => if chosen j then (weights.set i value).getD j 0 else 0)
    (g := fun j => if chosen j then weights.getD j 0 else 0) (by simp only [Array.getD_eq_getD_getElem?]; grind)
  simpa [cost, h] using this

theorem le_cost {chosen : Nat → Bool} {i : Nat} (h : chosen i) (weights : Array Nat) :
    weights.getD i 0 ≤ cost chosen weights := by
  by_cases inside : i < weights.size
  · have := cost_set chosen inside 0; simp [h, inside] at *; omega
  · simp [inside]

theorem cost_mul (chosen : Nat → Bool) (weights : Array Nat) (k : Nat) :
    cost chosen (weights.map (· * k)) = cost chosen weights * k := by
  simp only [cost, sumTo_mul, Array.size_map]
  congr; funext i
  by_cases inside : i < weights.size <;> split <;> simp [inside]

theorem cost_div (chosen : Nat → Bool) (weights : Array Nat) (k : Nat) :
    cost chosen (weights.map (· / k)) * k ≤ cost chosen weights := by
  simp only [cost, sumTo_mul, Array.size_map]
  refine sumTo_le fun i inside => ?_
  split <;> simp [inside, Nat.div_mul_le_self]

/-- Take `amount` from the weight of point `i`, which must have that much. -/
@[inline] def take (weights : Array Nat) (i amount : Nat) (reason : String) : Checked (Array Nat) :=
  if h : i < weights.size then
    if amount ≤ weights[i] then .ok (weights.set i (weights[i] - amount)) else .error reason
  else .error "a point does not exist"

theorem take_sound {weights left : Array Nat} {i amount : Nat} {reason : String}
    (h : take weights i amount reason = .ok left) (chosen : Nat → Bool) :
    cost chosen left + (if chosen i then amount else 0) = cost chosen weights := by
  unfold take at h
  split at h
  next inside => have := cost_set chosen inside (weights[i] - amount); grind
  next => contradiction

end Certcheck
