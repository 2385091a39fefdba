enum Size { Small }
class Cart : Base {
  [int]$Count
  Cart() {}
  [int] Add([Item]$item) { $this.Log(1); return [Cart]::Make() }
}
function Add-Item { param([int]$n) $x = Get-Total -A 1; $x.Name }
