/-! # SHA-256, as in FIPS 180-4. It is tested against Python's, and not verified. -/
namespace Certcheck

structure Sha256 where
  state : Array UInt32
  /-- The bytes after the last whole block. -/
  pending : ByteArray
  length : Nat

namespace Sha256

/-- The first 32 bits after the point of a root, for each of the first `count` primes. -/
def rootBits (degree count : Nat) : Array UInt32 :=
  let primes := (List.range' 2 310).filter fun n => (List.range' 2 (n - 2)).all (n % · != 0)
  (primes.take count).toArray.map fun prime => UInt32.ofNat <|
    (40).foldRev (init := 0) fun bit _ root =>
      if (root + 2 ^ bit) ^ degree ≤ prime * 2 ^ (32 * degree) then root + 2 ^ bit else root

def constants : Array UInt32 := rootBits 3 64

def start : Sha256 := ⟨rootBits 2 8, .empty, 0⟩

@[inline] def rotate (x n : UInt32) : UInt32 := x >>> n ||| x <<< (32 - n)

def schedule (bytes : ByteArray) (offset : Nat) : Array UInt32 :=
  (64).fold (init := .mkEmpty 64) fun t _ w => w.push <|
    if t < 16 then (4).fold (fun i _ word => word <<< 8 ||| bytes[offset + 4 * t + i]!.toUInt32) 0
    else
      let x := w[t - 15]!
      let y := w[t - 2]!
      (rotate y 17 ^^^ rotate y 19 ^^^ y >>> 10) + w[t - 7]! + (rotate x 7 ^^^ rotate x 18 ^^^ x >>> 3) + w[t - 16]!

def rounds (w : Array UInt32) (t : Nat) (a b c d e f g h : UInt32) : Array UInt32 :=
  if t < 64 then
    let t1 := h + (rotate e 6 ^^^ rotate e 11 ^^^ rotate e 25) + (e &&& f ^^^ ~~~e &&& g) + constants[t]! + w[t]!
    let t2 := (rotate a 2 ^^^ rotate a 13 ^^^ rotate a 22) + (a &&& b ^^^ a &&& c ^^^ b &&& c)
    rounds w (t + 1) (t1 + t2) a b c (d + t1) e f g
  else #[a, b, c, d, e, f, g, h]

def addBytes (hash : Sha256) (more : ByteArray) : Sha256 :=
  let bytes := hash.pending ++ more
  let blocks := bytes.size / 64
  let state := blocks.fold (init := hash.state) fun block _ s =>
    s.zipWith (· + ·) (rounds (schedule bytes (64 * block)) 0 s[0]! s[1]! s[2]! s[3]! s[4]! s[5]! s[6]! s[7]!)
  ⟨state, bytes.extract (64 * blocks) bytes.size, hash.length + more.size⟩

def add (hash : Sha256) (text : String) : Sha256 := hash.addBytes text.toUTF8

def hex (hash : Sha256) : String :=
  let zeros := List.replicate ((119 - hash.length % 64) % 64) (0 : UInt8)
  let bits := (List.range 8).reverse.map fun i => UInt8.ofNat ((8 * hash.length) >>> (8 * i))
  String.join ((hash.addBytes (0x80 :: zeros ++ bits).toByteArray).state.toList.map (·.toBitVec.toHex))

end Certcheck.Sha256
