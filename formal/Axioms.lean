import Main
import Certcheck.Examples
/-! # The build fails unless the theorems and the program rest on Lean's three standard axioms alone -/

/-- info: 'Certcheck.check_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Certcheck.check_sound

/-- info: 'main' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms main

/-- info: 'Certcheck.Examples.positive_tie' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Certcheck.Examples.positive_tie

/-- info: 'Certcheck.Examples.negative_tie' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Certcheck.Examples.negative_tie

/-- info: 'Certcheck.Examples.bounds_matter' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Certcheck.Examples.bounds_matter

/-- info: 'Certcheck.Examples.known_optimum' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Certcheck.Examples.known_optimum

/-- info: 'Certcheck.Examples.false_claim' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Certcheck.Examples.false_claim
