import Certcheck.Ledger
import Text.Lines
/-! # A proof's records as text. Nothing here is trusted: the theorem holds for any records at all. -/
namespace Certcheck

/-- Cut the entries from 0 to `total` into lists of the given lengths. -/
@[specialize] def cut {α : Type} (counts : Array Nat) (total : Nat) (entry : Nat → α) : IO (Array (List α)) := do
  unless counts.foldl (· + ·) 0 == total do refuse "a subproof's counts do not add up to the lengths of its lists"
  let mut lists := Array.mkEmpty counts.size
  let mut start := 0
  for count in counts do
    lists := lists.push (count.foldRev (fun i _ list => entry (start + i) :: list) [])
    start := start + count
  return lists

def naturalsLike (name : String) (other : Array Nat) : Reader (Array Nat) := do
  let values ← naturals name
  unless values.size == other.size do refuse s!"{name} has {values.size} entries, not {other.size}"
  return values

def readRoots (width : Nat) : Reader (List Node) := do
  let states ← naturals "roots"
  unless states.size % width == 0 do refuse "the roots do not have one state for each point"
  return (List.range (states.size / width)).map fun i => states.extract (i * width) ((i + 1) * width)

def readSteps : Reader (List Step) := do
  let kinds ← naturals "kinds"
  let assumeCounts ← naturalsLike "assume_counts" kinds
  let assumes ← naturals "assumes"
  let useCounts ← naturalsLike "use_counts" kinds
  let uses ← naturals "uses"
  let shares ← naturalsLike "shares" uses
  let assumed ← cut assumeCounts assumes.size (assumes[·]!)
  let used ← cut useCounts uses.size fun i => Use.mk uses[i]! shares[i]!
  (List.range kinds.size).mapM fun i =>
    match kinds[i]!, assumed[i]!, used[i]! with
    | 0, [literal], [] => return .split literal
    | 1, literals, uses => return .force literals uses
    | 2, literals, uses => return .harden literals uses
    | 3, [], uses => return .close uses
    | kind, literals, uses => refuse s!"no step has kind {kind}, {literals.length} literals and {uses.length} conflicts"

def readTerms (start : String) (sizes : Array Nat) : Reader (Array (List Term)) := do
  let literals ← naturals (start ++ "literals")
  let multipliers ← naturalsLike (start ++ "multipliers") literals
  cut sizes literals.size fun i => Term.mk literals[i]! multipliers[i]!

def readConflicts : Reader (Array Conflict) := do
  let short ← readTerms "" (← naturals "sizes")
  let sizes ← naturals "long_sizes"
  let refuted ← naturalsLike "long_refuted" sizes
  let long ← readTerms "long_" sizes
  return short.map (⟨·, 0, false⟩) ++ long.zipWith (⟨·, ·, true⟩) refuted

def readRecord (width : Nat) : Reader Record := do
  let first ← nextLine
  match firstWord first with
  | "whole" => return .group none
  | "members" =>
    let members ← parseNaturals "members" first
    return .group (members.zipWith Member.mk (← naturalsLike "weights" members)).toList
  | _ =>
    let #[bound, numerator, denominator] ← parseNaturals "subproof" first | refuse "subproof needs three numbers"
    let roots ← readRoots width
    let steps ← readSteps
    return .subproof ⟨bound, numerator, denominator, roots, ← readConflicts, steps⟩

end Certcheck
