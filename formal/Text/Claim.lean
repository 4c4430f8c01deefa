import Certcheck.Verdict
import Text.Lines
import Text.Sha256
/-!
# The claim and its sample as text

The program prints the very claim that it checked. So only the printing must be trusted, and not the reading.
-/
namespace Certcheck

def Norm.name : Norm → String | .one => "1" | .two => "2" | .infinity => "inf"
def Verdict.name : Verdict → String | .pass => "pass" | .fail => "fail" | .undecided => "undecided"
def statusName (optimal : Bool) : String := if optimal then "optimal" else "bounded"
def labelName (positive : Bool) : String := if positive then "1" else "-1"

def Interval.text (I : Interval) : String := s!"{I.low.elim "" toString}:{I.high.elim "" toString}"

def Halfspace.text (name : String) (h : Halfspace Rat) : String :=
  line s!"{name}.weights" h.w ++ line s!"{name}.intercept" [h.b]

def Kind.text : Kind → String
  | .opt optimal => line "kind" ["opt"] ++ line "status" [statusName optimal]
  | .certify J => String.join [
      line "kind" ["certify"], J.model.text "model", line "model.ties" [labelName J.ties], line "as_given" [J.asGiven],
      line "nu" [J.nu], line "delta" [J.delta], line "epsilon" [J.epsilon], line "error" [J.error],
      line "verdict" [J.verdict.name]]

/-- SHA-256 of the sample's lines. -/
def Sample.digest (S : Sample) : String :=
  let first := Sha256.start.add (line "sample" [S.rows.length, S.dimension, S.denominator, S.weightDenominator])
  (S.rows.foldl (fun hash row => hash.add (line s!"row {labelName row.positive} {row.weight}" row.x)) first).hex

def Claim.text (C : Claim) : String := String.join [
  C.kind.text, line "gamma" [C.gamma], line "norm" [C.norm.name], line "intercept" [C.intercept],
  line "budget" C.budget, line "bounds" (C.bounds.map (·.text)), line "total" [C.total], line "lower" [C.lower],
  line "upper" [C.upper], C.witness.text "witness", line "sample.sha256" [C.digest]]

def oneOf {α : Type} (name : String) (nameOf : α → String) (options : List α) : Reader α :=
  choice name (options.map fun option => (nameOf option, option))

def readFlag (name : String) : Reader Bool := oneOf name toString [true, false]

def readHalfspace (name : String) : Reader (Halfspace Rat) :=
  return ⟨← rationals s!"{name}.weights", ← rational s!"{name}.intercept"⟩

def parseInterval (text : String) : IO Interval := do
  let [low, high] := text.splitOn ":" | refuse s!"bounds has {text.quote}, which is not LOW:HIGH"
  let parseEnd (text : String) := if text.isEmpty then pure none else some <$> parseRational "bounds" text
  return ⟨← parseEnd low, ← parseEnd high⟩

def readJudgement : Reader Judgement :=
  return ⟨← readHalfspace "model", ← oneOf "model.ties" labelName [true, false], ← readFlag "as_given", ← rational "nu",
    ← rational "delta", ← rational "epsilon", ← rational "error",
    ← oneOf "verdict" Verdict.name [.pass, .fail, .undecided]⟩

def readKind : Reader Kind := do
  if ← choice "kind" [("opt", true), ("certify", false)] then .opt <$> oneOf "status" statusName [true, false]
  else .certify <$> readJudgement

def readRow : Reader Row := do
  let label :: .ofNat weight :: x := (← integers "row").toList | refuse "a row needs a label and a weight of 0 or more"
  unless label.natAbs == 1 do refuse s!"a row has the label {label}, not 1 or -1"
  return ⟨x, label == 1, weight⟩

def readSample : Reader Sample := do
  let #[count, dimension, denominator, weightDenominator] ← naturals "sample" | refuse "sample needs four numbers"
  let rows ← count.foldM (fun _ _ rows => rows.push <$> readRow) #[]
  return ⟨dimension, denominator, weightDenominator, rows.toList⟩

def readClaim : Reader Claim := do
  let kind ← readKind
  let gamma ← rational "gamma"
  let norm ← oneOf "norm" Norm.name [.one, .two, .infinity]
  let intercept ← readFlag "intercept"
  let budget ← rationals "budget"
  let bounds ← (← words "bounds").mapM (parseInterval ·)
  let total ← rational "total"
  let lower ← rational "lower"
  let upper ← rational "upper"
  let witness ← readHalfspace "witness"
  return { toSample := ← readSample, kind, gamma, norm, intercept, budget, bounds, total, lower, upper, witness }

end Certcheck
