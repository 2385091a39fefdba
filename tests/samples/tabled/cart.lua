local util = require("shop.util")
local M = { size = 1, show = function(a) end }
local function helper(a, ...) local x, y = 1, 2 end
function M.add(item) helper(item); util.log "x"; item:show() end
function M:total() for i, v in pairs(self.items) do end for j = 1, 2 do end end
M.clear = function() end
function global() end
return M
