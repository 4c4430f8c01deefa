import Certcheck.Checker
import Text.Claim
import Text.Proof
/-! # The program: `certcheck-formal [EXPORT]` -/
open Certcheck

/-- The only place that prints "accepted". It cannot be called without a proof that the claim holds. -/
def announce (claim : Claim) (_ : ∀ (K : Type) [OrderedField K], claim.Holds K) : IO Unit := do
  IO.print (claim.text ++ "accepted\n")
  (← IO.getStdout).flush

def checkExport (first : String) : ExceptT String Reader Unit := do
  unless first == "certcheck export 1\n" do refuse "an export must start with the line \"certcheck export 1\""
  let claim ← readClaim
  let #[count] ← naturals "records" | refuse "records needs one number"
  let ⟨accepted⟩ ← checkStream claim count fun width => (readRecord width : ExceptT String Reader Record)
  announce claim (accepted.elim (check_sound claim))

/-- One export or several in a row, up to the first that is not accepted. -/
def checkExports : ExceptT String Reader Unit := do
  let mut first ← nextLine
  repeat
    checkExport first
    first ← nextLine
  until first.isEmpty

def input : List String → IO IO.FS.Stream
  | [] => IO.getStdin
  | [path] => .ofHandle <$> IO.FS.Handle.mk path .read
  | _ => refuse "give one export, as a file name or on standard input"

def main (arguments : List String) : IO UInt32 := do
  try
    match ← checkExports.run.run (← input arguments) with
    | .ok () => return 0
    | .error reason => IO.eprintln s!"rejected: {reason}"; return 1
  catch error => IO.eprintln s!"refused: {error}"; return 2
