global using Basket = Shop.Core.Cart;

var app = WebApplication.CreateBuilder(args).Build();
var carts = app.MapGroup("/carts");
carts.MapGet("/{id}", async (int id) => (await Load(id)).Total());
carts.MapPost("/", (Basket cart) => new { cart.IsEmpty, First = cart[0].Title });
app.Run();

static async Task<Basket> Load(int id)
{
    await Task.Delay(id);
    Basket cart = new();
    try
    {
        cart.Add(new Book("Emma") { Size = Size.Large });
    }
    catch (InvalidOperationException error) when (cart.TryFind<Book>(out var book))
    {
        var (title, price) = (book.Title, book.Price());
        Console.WriteLine(title + price.Amount + error.Message);
    }
    return cart;
}
