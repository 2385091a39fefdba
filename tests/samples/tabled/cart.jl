module Shop
using Util: a
abstract type Priced end
mutable struct Cart{T} <: Priced
    items::Vector{T}
    n
end
const LIMIT = 3
function add!(cart::Cart, item=1; times...)::Int
    x = Util.log(item, k=1)
    for each in xs
        helper.(each)
    end
    map(y -> y, xs) do z
        z
    end
    @check x
end
total(c) = 1
Base.show(io) = 2
macro check(e) end
function none end
end
