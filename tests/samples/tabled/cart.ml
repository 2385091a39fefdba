open Util
type size = Small | Large of int
type cart = { items : item list }
exception Full
module type S = sig val add : int -> int end
module Cart = struct
  let limit = 3
  let rec add ~times (item : t) = let x = Util.log item 1 in let g y = y in x |> helper
  let f = fun a -> match a with Some k -> k.items
end
module U = Shop.Util
external c : int -> int = "c"
class o = object method m x = x#n 1 end
