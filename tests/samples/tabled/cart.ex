defmodule Shop.Cart do
  alias Shop.{Item, User}
  alias Shop.Log, as: L
  import Shop.Util
  @limit 3
  @spec add(t) :: t
  defstruct [:items]
  def add(%{a: cart}, item \\ 1) when is_map(cart) do
    x = Item.new(item) |> helper() |> bare
    Enum.map(x, fn y -> y.name end, &helper/1)
    f.(1)
  end
  defp none, do: :ets.new()
end
