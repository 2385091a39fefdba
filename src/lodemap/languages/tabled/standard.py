"""Names from the languages' own libraries that projects often define too, so a match by name proves nothing."""

from typing import Final

STANDARD_NAMES: Final = {
    "bash": "cat cd cp curl date echo exit git grep kill ls mkdir mv printf read rm sed set sleep source sudo test",
    "elixir": "apply elem hd inspect is_nil length max min node raise reraise self send spawn throw tl to_string",
    "fortran": "abs exp huge index len log max merge min mod size sort sqrt sum transpose trim",
    "groovy": "addAll findAll getClass getName getProperty hashCode isEmpty print println setProperty toString",
    "julia": "append! collect convert copy delete! eltype empty! first get get! getindex hash haskey in isempty "
    "isequal iterate keys last length map open parse pop! print push! read setindex! show similar size sort sum "
    "values write",
    "lua": "assert error ipairs next pairs pcall print require select setmetatable tonumber tostring type unpack",
    "objc": "addObject conformsToProtocol copyWithZone encodeWithCoder initWithCoder initWithFrame isEqual "
    "objectForKey respondsToSelector setValue",
    "powershell": "git Get-ChildItem Get-Content Get-Item Test-Path Write-Error Write-Host Write-Output Write-Warning",
    "zig": "allocPrint appendSlice readAll toOwnedSlice writeAll writeByte",
}
