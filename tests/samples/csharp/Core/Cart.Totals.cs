namespace Shop.Core;

public partial class Cart
{
#if DEBUG
    partial void Log(string text) => Console.WriteLine(text);
#else
    partial void Log(string text) { }
#endif
}

public static class Totals
{
    public static Money Total(this Cart cart) => cart.Prices().Aggregate((sum, next) => sum + next);

    extension(Cart cart)
    {
        public bool IsEmpty => !cart.Prices().Any();
    }
}
