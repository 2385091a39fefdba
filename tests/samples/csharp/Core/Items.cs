namespace Shop.Core;

public enum Size { Small, Large = 4 }

public delegate void Changed<in T>(T item);

public interface IPriced
{
    Money Price(int count = 1);
}

public readonly record struct Money(decimal Amount)
{
    public static Money operator +(Money a, Money b) => new(a.Amount + b.Amount);
    public static implicit operator Money(decimal amount) => new(amount);
}

[AttributeUsage(AttributeTargets.Class)]
public sealed class ShelfAttribute(string name) : Attribute
{
    public string Name => name;
    public int Row { get; init; }
}

public abstract class Item(string title) : IPriced
{
    public Size Size { get; set; } = Size.Small;
    public string Title { get => field ?? title; set => field = value.Trim(); }
    public abstract Money Price(int count = 1);
}

[Shelf("books", Row = 2)]
public class Book : Item
{
    public Book() : this("untitled") { }
    public Book(string title) : base(title) { }
    public override Money Price(int count = 1) => count switch { 0 => 0m, > 9 and < 99 => 8m * count, _ => 9m * count };
}
