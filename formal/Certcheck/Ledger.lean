import Certcheck.Tree
import Std.Data.HashSet
/-! # Subproofs, the ledger that joins them, and sums over groups -/
namespace Certcheck

variable {K : Type} [OrderedField K] {p : Norm}

structure Subproof where
  (bound shareNumerator shareDenominator : Nat) (roots : List Node) (conflicts : Array Conflict) (steps : List Step)

/-- One group's points, and how far its proof has come. -/
structure Ledger where
  points : Array Inequality
  weights : Array Nat
  /-- Open nodes are disjoint, so none occurs twice. -/
  opens : Std.HashSet Node
  /-- The least bound of the subproofs so far. -/
  bound : Option Nat

def Ledger.start (points : Array Inequality) (weights : Array Nat) : Ledger :=
  ⟨points, weights, Std.HashSet.insert ∅ (Array.replicate points.size 0), none⟩

def Subproof.context (proof : Subproof) (weights : Array Nat) : Context where
  conflicts := proof.conflicts.map (·.literals)
  weights := weights.map (· * proof.shareDenominator)
  shareFactor := proof.shareNumerator
  goal := proof.bound * proof.shareDenominator + 1 - proof.shareDenominator

def removeRoot (opens : Std.HashSet Node) (root : Node) : Checked (Std.HashSet Node) := do
  require (root ∈ opens) "a subproof starts from a node that is not open"
  return opens.erase root

def checkConflicts (p : Norm) (points : Array Inequality) : List Conflict → Checked Unit
  | [] => .ok ()
  | conflict :: rest => do conflict.check p points; checkConflicts p points rest

def Ledger.enter (p : Norm) (ledger : Ledger) (proof : Subproof) : Checked Ledger := do
  let ⟨points, weights, opens, bound⟩ := ledger
  checkConflicts p points proof.conflicts.toList
  let others ← proof.roots.foldlM removeRoot opens
  let left ← proof.steps.foldlM (advance (proof.context weights)) proof.roots.reverse
  return ⟨points, weights, others.insertMany left, some (min proof.bound (bound.getD proof.bound))⟩

def Ledger.close (ledger : Ledger) : Checked Nat := do
  require ledger.opens.isEmpty "the proof leaves nodes open"
  return ledger.bound.getD 0

noncomputable def Ledger.error (ledger : Ledger) (z : Candidate K p) : Nat :=
  cost (z.wrong ledger.points) ledger.weights

/-- The hypothesis lies in an open node, or its error reaches the bound. -/
def Ledger.Covers (ledger : Ledger) (z : Candidate K p) : Prop :=
  (∃ node ∈ ledger.opens, Node.Contains node (z.wrong ledger.points)) ∨ ∃ bound ∈ ledger.bound, bound ≤ ledger.error z

theorem Ledger.start_covers (points weights) (z : Candidate K p) : (start points weights).Covers z :=
  .inl ⟨Array.replicate points.size 0, by simp [start], fun l => by
    simp only [Node.assumes, Array.getD_eq_getD_getElem?]; grind⟩

theorem checkConflicts_sound {points conflicts} (run : checkConflicts p points conflicts = .ok ()) (z : Candidate K p) :
    ∀ conflict ∈ conflicts, IsConflict (z.wrong points) conflict.literals := by
  induction conflicts with
  | nil => simp
  | cons conflict rest ih =>
    simp only [checkConflicts, bind_ok, exists_unit] at run
    exact List.forall_mem_cons.2 ⟨Conflict.sound run.1 z, ih run.2⟩

theorem Ledger.enter_sound {ledger next : Ledger} {proof} (run : ledger.enter p proof = .ok next) {z : Candidate K p}
    (covers : ledger.Covers z) : next.Covers z ∧ next.error z = ledger.error z := by
  simp only [enter, bind_ok, pure_ok, exists_unit] at run
  obtain ⟨conflicts, others, removed, left, replayed, rfl⟩ := run
  refine ⟨?_, rfl⟩
  by_cases reached : proof.bound ≤ ledger.error z
  · exact .inr ⟨_, rfl, Nat.le_trans (Nat.min_le_left ..) reached⟩
  rcases covers with ⟨node, isOpen, inside⟩ | ⟨bound, known, le⟩
  · by_cases root : node ∈ proof.roots
    · have valid : (proof.context ledger.weights).Valid (z.wrong ledger.points) := by
        simpa [Context.Valid, Subproof.context] using checkConflicts_sound conflicts z
      have good := Nat.mul_le_mul_right proof.shareDenominator (Nat.succ_le_of_lt (Nat.lt_of_not_le reached))
      obtain ⟨next, member, inside⟩ := replay_sound replayed valid
        (by simp only [Subproof.context, cost_mul, error, Nat.succ_mul] at *; omega) ⟨node, by simpa, inside⟩
      exact .inl ⟨next, by simp [member], inside⟩
    · have stays := foldlM_keeps (node ∈ ·) removed isOpen fun before after other member one _ => by
        simp only [removeRoot, bind_ok, require_ok, pure_ok, exists_unit] at one
        grind
      exact .inl ⟨node, by simp [stays], inside⟩
  · refine .inr ⟨_, rfl, Nat.le_trans (Nat.min_le_right ..) ?_⟩
    rw [Option.mem_def.1 known]; exact le

theorem Ledger.close_sound {ledger : Ledger} {bound} (run : ledger.close = .ok bound) {z : Candidate K p}
    (covers : ledger.Covers z) : bound ≤ ledger.error z := by
  simp only [close, bind_ok, require_ok, pure_ok, exists_unit] at run
  rcases covers with ⟨node, isOpen, -⟩ | ⟨_, known, le⟩
  · exact absurd isOpen (Std.HashSet.not_mem_of_isEmpty run.1)
  · rw [← run.2, Option.mem_def.1 known]; exact le

structure Member where (point weight : Nat)

inductive Record
  /-- The subproofs that follow are about these members, or without them about the whole sample. -/
  | group (members : Option (List Member))
  | subproof (proof : Subproof)

/-- The state between two records. -/
structure Progress where
  points : Array Inequality
  /-- The weight of each point that no group has taken. -/
  left : Array Nat
  /-- The sum of the finished groups' bounds. -/
  finished : Nat
  ledger : Ledger

def Progress.start (points : Array Inequality) (weights : Array Nat) : Progress :=
  ⟨points, weights, 0, ⟨#[], #[], ∅, some 0⟩⟩

def Progress.proved (progress : Progress) : Checked Nat := return progress.finished + (← progress.ledger.close)

def allocate (left : Array Nat) (member : Member) : Checked (Array Nat) :=
  take left member.point member.weight "the groups count a point beyond its weight"

def Progress.feed (p : Norm) (progress : Progress) : Record → Checked Progress
  | .subproof proof =>
    let ⟨points, left, finished, ledger⟩ := progress
    return ⟨points, left, finished, ← ledger.enter p proof⟩
  | .group none => return ⟨progress.points, #[], ← progress.proved, .start progress.points progress.left⟩
  | .group (some members) => do
    let finished ← progress.proved
    let ⟨points, left, _, _⟩ := progress
    let own := members.map fun member => points.getD member.point default
    return ⟨points, ← members.foldlM allocate left, finished, .start own.toArray (members.map (·.weight)).toArray⟩

/-- The finished groups, the present one and the weight that is left share out the hypothesis's `error`. -/
def Progress.Accounts (progress : Progress) (z : Candidate K p) (error : Nat) : Prop :=
  progress.ledger.Covers z ∧
    progress.finished + progress.ledger.error z + cost (z.wrong progress.points) progress.left ≤ error

theorem Progress.start_accounts (points weights) (z : Candidate K p) :
    (start points weights).Accounts z (cost (z.wrong points) weights) :=
  ⟨.inr ⟨0, rfl, Nat.zero_le _⟩, by simp [start, Ledger.error, cost]⟩

theorem Progress.proved_sound {progress : Progress} {bound error} (run : progress.proved = .ok bound)
    {z : Candidate K p} (accounts : progress.Accounts z error) :
    bound + cost (z.wrong progress.points) progress.left ≤ error := by
  simp only [proved, bind_ok, pure_ok] at run
  obtain ⟨last, closed, rfl⟩ := run
  have := Ledger.close_sound closed accounts.1
  have := accounts.2
  omega

theorem allocate_sound {members : List Member} {before after} (run : members.foldlM allocate before = .ok after)
    (wrong : Nat → Bool) :
    (members.map fun m => if wrong m.point then m.weight else 0).sum + cost wrong after = cost wrong before := by
  induction members generalizing before with
  | nil => simp_all
  | cons member members ih =>
    simp only [List.foldlM_cons, bind_ok] at run
    obtain ⟨next, one, rest⟩ := run
    have := take_sound one wrong
    have := ih rest
    simp only [List.map_cons, List.sum_cons]; omega

theorem group_error (z : Candidate K p) (points : Array Inequality) (members : List Member) :
    cost (z.wrong (members.map fun m => points.getD m.point default).toArray) (members.map (·.weight)).toArray =
      (members.map fun m => if z.wrong points m.point then m.weight else 0).sum := by
  rw [cost, sumTo_eq_sum]
  congr 1
  refine List.ext_getElem (by simp) fun i _ inside => ?_
  have inside : i < members.length := by simpa using inside
  have same : z.wrong (members.map fun m => points.getD m.point default).toArray i =
      z.wrong points members[i].point := by
    unfold Candidate.wrong; congr 3; simp [inside]
  simp only [List.getElem_map, List.getElem_range, same]
  simp [inside]

theorem Progress.feed_sound {progress next : Progress} {record error} (run : progress.feed p record = .ok next)
    {z : Candidate K p} (accounts : progress.Accounts z error) : next.Accounts z error := by
  rcases record with (_ | members) | proof <;> simp only [feed, bind_ok, pure_ok] at run
  · obtain ⟨bound, proved, rfl⟩ := run
    exact ⟨Ledger.start_covers .., proved_sound proved accounts⟩
  · obtain ⟨bound, proved, left, allocated, rfl⟩ := run
    have := proved_sound proved accounts
    have := allocate_sound allocated (z.wrong progress.points)
    refine ⟨Ledger.start_covers .., ?_⟩
    simp only [Ledger.error, Ledger.start, group_error]; omega
  · obtain ⟨ledger, entered, rfl⟩ := run
    have ⟨covers, same⟩ := Ledger.enter_sound entered accounts.1
    exact ⟨covers, same ▸ accounts.2⟩

end Certcheck
