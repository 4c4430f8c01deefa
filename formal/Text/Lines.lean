/-! # Lines of an export: a name, then values, with one space before each -/
namespace Certcheck

abbrev Reader := ReaderT IO.FS.Stream IO

def refuse {α : Type} (reason : String) : IO α := throw (.userError reason)

def firstWord (line : String) : String := ((line.take 60).takeWhile (!·.isWhitespace)).toString

def expect (name line : String) : IO Unit := do
  unless line.endsWith "\n" do refuse "the export is cut short"
  unless firstWord line == name do refuse s!"{(firstWord line).quote} is not covered; this line must be {name.quote}"

def nextLine : Reader String := do (← read).getLine

def words (name : String) : Reader (List String) := do
  let line ← nextLine
  expect name line
  return ((line.dropEnd 1).toString.splitOn " ").tail

def word (name : String) : Reader String := do
  let [value] ← words name | refuse s!"{name} needs one value"
  return value

def choice {α : Type} (name : String) (options : List (String × α)) : Reader α := do
  let value ← word name
  (options.lookup value).getDM (refuse s!"{name} {value.quote} is not covered; only {options.map (·.1)} are")

/-- Only in lowest terms, as it is printed. -/
def parseRational (name text : String) : IO Rat := do
  if let [some numerator, some denominator] := ((text ++ "/1").splitOn "/").take 2 |>.map String.toInt? then
    let value := Rat.divInt numerator denominator
    if toString value == text then return value
  refuse s!"{name} has {text.quote}, which is not a rational in lowest terms"

def rational (name : String) : Reader Rat := do parseRational name (← word name)
def rationals (name : String) : Reader (List Rat) := do (← words name).mapM (parseRational name ·)

/-- Reads from `i`, inside a number that has `digits` so far. Nearly all of an export passes through here. -/
@[specialize] def scan {α : Type} (negate : Option (α → α)) (ofNat : Nat → α) (bytes : ByteArray) (i : Nat)
    (negative digits : Bool) (value : Nat) (found : Array α) : Option (Array α) :=
  if h : i < bytes.size then
    let digit := bytes[i] - '0'.toUInt8
    if digit < 10 then scan negate ofNat bytes (i + 1) negative true (value * 10 + digit.toNat) found
    else if digits && (bytes[i] == ' '.toUInt8 || bytes[i] == '\n'.toUInt8) then
      let number := if negative then negate.getD id (ofNat value) else ofNat value
      scan negate ofNat bytes (i + 1) false false 0 (found.push number)
    else if bytes[i] == '-'.toUInt8 && negate.isSome && !digits && !negative then
      scan negate ofNat bytes (i + 1) true false 0 found
    else none
  else some found

@[inline] def scanLine {α : Type} (negate : Option (α → α)) (ofNat : Nat → α) (name line : String) : IO (Array α) := do
  expect name line
  let numbers := scan negate ofNat line.toUTF8 (name.utf8ByteSize + 1) false false 0 #[]
  numbers.getDM (refuse s!"{name} has a malformed number")

def parseNaturals (name line : String) : IO (Array Nat) := scanLine none id name line
def naturals (name : String) : Reader (Array Nat) := do parseNaturals name (← nextLine)
def integers (name : String) : Reader (Array Int) := do scanLine (some Int.neg) Int.ofNat name (← nextLine)

def line {α : Type} [ToString α] (name : String) (values : List α) : String :=
  (values.foldl (fun text value => text.push ' ' ++ toString value) name).push '\n'

end Certcheck
