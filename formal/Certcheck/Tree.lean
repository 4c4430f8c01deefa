import Certcheck.Conflict
/-!
# The four steps

The theorems here are about one hypothesis, of which they know only the points that it gets `wrong`.
-/
namespace Certcheck

/-- For each point: 0 free, 1 assumed right, 2 assumed wrong. -/
abbrev Node := Array Nat

structure Use where (conflict share : Nat)

inductive Step
  | split (literal : Nat)
  | force (literals : List Nat) (uses : List Use)
  | harden (literals : List Nat) (pack : List Use)
  | close (pack : List Use)

/-- Weights, shares and the goal are all multiplied by the denominator of the share unit. -/
structure Context where
  conflicts : Array (List Nat)
  weights : Array Nat
  shareFactor : Nat
  /-- An error of at least this reaches the subproof's bound. -/
  goal : Nat

@[inline] def Node.assumes (node : Node) (literal : Nat) : Bool := node.getD (literal / 2) 0 == 1 + literal % 2
@[inline] def Node.isFree (node : Node) (i : Nat) : Bool := node.getD i 0 == 0
@[inline] def negation (literal : Nat) : Nat := if literal % 2 = 0 then literal + 1 else literal - 1

def Node.assume (node : Node) (literal : Nat) : Checked Node := do
  require (literal / 2 < node.size ∧ node.isFree (literal / 2)) "a step assumes a literal of a point that is not free"
  return node.setIfInBounds (literal / 2) (1 + literal % 2)

@[inline] def Context.conflict (context : Context) (use : Use) : Checked (List Nat) :=
  if h : use.conflict < context.conflicts.size then .ok context.conflicts[use.conflict]
  else .error "a step names a conflict that does not exist"

/-- Each conflict has one loose literal, and the step assumes its negation. -/
def checkForced (context : Context) (node : Node) : List Nat → List Use → Checked Unit
  | [], [] => .ok ()
  | literal :: literals, use :: uses => do
    let conflict ← context.conflict use
    require (conflict.filter (!node.assumes ·) = [negation literal])
      "a Force step's conflict does not force its literal"
    checkForced context node literals uses
  | _, _ => .error "a Force step needs one conflict for each literal"

/-- Every loose literal's point pays the share. -/
def load (node : Node) (share : Nat) (spare : Array Nat) : List Nat → Checked (Array Nat)
  | [] => .ok spare
  | literal :: literals =>
    if node.assumes literal then load node share spare literals
    else do
      require (literal % 2 = 0 ∧ node.isFree (literal / 2))
        "a pack has a loose literal that is not a free point's 'right'"
      load node share (← take spare (literal / 2) share "a pack loads a point beyond its weight") literals

/-- The bound B of a pack, and each point's weight less its load. -/
structure Pack where (bound : Nat) (spare : Array Nat)

@[inline] def Pack.add (context : Context) (node : Node) (pack : Pack) (use : Use) : Checked Pack := do
  let share := use.share * context.shareFactor
  let ⟨bound, spare⟩ := pack
  return ⟨bound + share, ← load node share spare (← context.conflict use)⟩

def Pack.of (context : Context) (node : Node) (uses : List Use) : Checked Pack :=
  uses.foldlM (Pack.add context node) ⟨cost (node.getD · 0 == 2) context.weights, context.weights⟩

/-- The nodes that take the place of `node`. -/
def Step.apply (context : Context) (node : Node) : Step → Checked (List Node)
  | split literal => return [← node.assume literal, ← node.assume (negation literal)]
  | force literals uses => do
    checkForced context node literals uses
    return [← literals.foldlM Node.assume node]
  | harden literals uses => do
    let pack ← Pack.of context node uses
    require (literals.all fun l =>
        l % 2 = 0 && node.isFree (l / 2) && context.goal ≤ pack.bound + pack.spare.getD (l / 2) 0)
      "a Harden step assumes a literal that its pack does not justify"
    return [← literals.foldlM Node.assume node]
  | close uses => do
    let pack ← Pack.of context node uses
    require (context.goal ≤ pack.bound) "a Close step's pack does not reach the bound"
    return []

def advance (context : Context) : List Node → Step → Checked (List Node)
  | [], _ => .error "there are steps after the last node is closed"
  | node :: stack, step => return (← step.apply context node) ++ stack

def Node.Contains (node : Node) (wrong : Nat → Bool) : Prop := ∀ l, node.assumes l → Literal.Holds wrong l

def Context.Valid (context : Context) (wrong : Nat → Bool) : Prop := ∀ c ∈ context.conflicts, IsConflict wrong c

variable {wrong : Nat → Bool} {context : Context} {node : Node}

theorem negation_holds (l : Nat) : Literal.Holds wrong (negation l) ↔ ¬ Literal.Holds wrong l := by
  have same : negation l / 2 = l / 2 := by grind [negation]
  simp only [Literal.Holds, same]; grind [negation]

theorem assume_sound {literal next} (run : node.assume literal = .ok next) (holds : Literal.Holds wrong literal)
    (inside : node.Contains wrong) : next.Contains wrong := by
  simp only [Node.assume, bind_ok, require_ok, pure_ok, exists_unit] at run
  obtain ⟨⟨_, -⟩, rfl⟩ := run
  intro l assumed
  have := inside l
  simp only [Node.assumes, Array.getD_eq_getD_getElem?, Literal.Holds] at *
  grind

theorem assumeAll_sound {literals : List Nat} {next} (run : literals.foldlM Node.assume node = .ok next)
    (hold : ∀ l ∈ literals, Literal.Holds wrong l) (inside : node.Contains wrong) : next.Contains wrong :=
  foldlM_keeps (Node.Contains · wrong) run inside fun _ _ l member one => assume_sound one (hold l member)

theorem conflict_sound {use literals} (run : context.conflict use = .ok literals) (valid : context.Valid wrong) :
    IsConflict wrong literals := by
  unfold Context.conflict at run
  split at run <;> cases run
  exact valid _ (by simp)

theorem checkForced_sound {literals uses} (run : checkForced context node literals uses = .ok ())
    (valid : context.Valid wrong) (inside : node.Contains wrong) : ∀ l ∈ literals, Literal.Holds wrong l := by
  induction literals generalizing uses with
  | nil => simp
  | cons literal literals ih =>
    cases uses <;> simp only [checkForced, bind_ok, require_ok, exists_unit, reduceCtorEq] at run
    obtain ⟨conflict, found, loose, rest⟩ := run
    obtain ⟨l, member, fails⟩ := conflict_sound found valid
    have : l ∈ [negation literal] := loose ▸ List.mem_filter.2 ⟨member, by simpa using mt (inside l) fails⟩
    have := negation_holds (wrong := wrong) literal
    have := ih rest
    grind

/-- The free points that are wrong. -/
def unpaid (node : Node) (wrong : Nat → Bool) (i : Nat) : Bool := node.isFree i && wrong i

theorem load_sound {share spare left literals} (run : load node share spare literals = .ok left)
    (inside : node.Contains wrong) :
    cost (unpaid node wrong) left ≤ cost (unpaid node wrong) spare ∧
      (IsConflict wrong literals → cost (unpaid node wrong) left + share ≤ cost (unpaid node wrong) spare) := by
  induction literals generalizing spare with
  | nil => cases run; simp [IsConflict]
  | cons l literals ih =>
    have unfolded : IsConflict wrong (l :: literals) ↔ ¬ Literal.Holds wrong l ∨ IsConflict wrong literals := by
      simp [IsConflict]
    unfold load at run
    split at run
    next assumed => have := ih run; have := inside l assumed; grind
    next =>
      simp only [bind_ok, require_ok, exists_unit] at run
      obtain ⟨⟨even, free⟩, next, taken, rest⟩ := run
      have := ih rest
      have := take_sound taken (unpaid node wrong)
      have : ¬ Literal.Holds wrong l → unpaid node wrong (l / 2) := by simp [Literal.Holds, unpaid, even, free]
      grind

theorem Pack.sound {uses pack} (run : Pack.of context node uses = .ok pack) (valid : context.Valid wrong)
    (inside : node.Contains wrong) : pack.bound + cost (unpaid node wrong) pack.spare ≤ cost wrong context.weights := by
  refine foldlM_keeps (fun pack : Pack => pack.bound + cost (unpaid node wrong) pack.spare ≤ _) run ?_ ?_
  · simp only [cost, sumTo_add]
    refine sumTo_le fun i _ => ?_
    have := inside (2 * i + 1)
    simp only [Node.assumes, Literal.Holds, show (2 * i + 1) / 2 = i by omega,
      show (2 * i + 1) % 2 = 1 by omega] at this
    simp only [unpaid, Node.isFree]
    grind
  · intro before after use _ one _
    simp only [Pack.add, bind_ok, pure_ok] at one
    obtain ⟨conflict, found, spare, loaded, rfl⟩ := one
    have := (load_sound loaded inside).2 (conflict_sound found valid)
    dsimp only; omega

/-- A hypothesis whose error is below the goal stays in some node. -/
theorem Step.sound {step : Step} {nodes} (run : step.apply context node = .ok nodes) (valid : context.Valid wrong)
    (good : cost wrong context.weights < context.goal) (inside : node.Contains wrong) :
    ∃ next ∈ nodes, next.Contains wrong := by
  cases step <;> simp only [apply, bind_ok, require_ok, pure_ok, exists_unit] at run
  case split literal =>
    obtain ⟨first, one, second, other, rfl⟩ := run
    by_cases holds : Literal.Holds wrong literal
    · exact ⟨first, by simp, assume_sound one holds inside⟩
    · exact ⟨second, by simp, assume_sound other ((negation_holds _).2 holds) inside⟩
  case force =>
    obtain ⟨forced, next, assumed, rfl⟩ := run
    exact ⟨next, by simp, assumeAll_sound assumed (checkForced_sound forced valid inside) inside⟩
  case harden =>
    obtain ⟨pack, packed, justified, next, assumed, rfl⟩ := run
    refine ⟨next, by simp, assumeAll_sound assumed (fun l member => ?_) inside⟩
    have own := List.all_eq_true.1 justified l member
    simp only [Bool.and_eq_true, decide_eq_true_eq] at own
    have := Pack.sound packed valid inside
    have : wrong (l / 2) ≠ true := fun isWrong => by
      have := le_cost (chosen := unpaid node wrong) (i := l / 2) (by simp [unpaid, own.1.2, isWrong]) pack.spare
      omega
    simp [Literal.Holds, own.1.1, this]
  case close =>
    obtain ⟨pack, packed, reached, -⟩ := run
    have := Pack.sound packed valid inside
    omega

theorem replay_sound {steps : List Step} {roots opens} (run : steps.foldlM (advance context) roots = .ok opens)
    (valid : context.Valid wrong) (good : cost wrong context.weights < context.goal)
    (inside : ∃ node ∈ roots, node.Contains wrong) : ∃ node ∈ opens, node.Contains wrong := by
  refine foldlM_keeps (∃ node ∈ ·, Node.Contains node wrong) run inside
    fun before after step _ one ⟨node, member, h⟩ => ?_
  cases before <;> simp only [advance, bind_ok, pure_ok, reduceCtorEq] at one
  obtain ⟨nodes, applied, rfl⟩ := one
  rcases List.mem_cons.1 member with rfl | lower
  · obtain ⟨next, member, h⟩ := Step.sound applied valid good h
    exact ⟨next, by simp [member], h⟩
  · exact ⟨node, by simp [lower], h⟩

end Certcheck
