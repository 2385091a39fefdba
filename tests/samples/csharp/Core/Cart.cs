using Line = (Shop.Core.Item Item, int Count);
using static System.Math;

namespace Shop.Core
{
    public partial class Cart
    {
        private readonly List<Line> lines = [];
        public event Changed<Item> Added;

        public Item this[int position] => lines[Max(position, 0)].Item;

        public void Add(params Item[] items)
        {
            foreach (var item in items)
            {
                lines.Add((item, 1));
                Added?.Invoke(item);
                Log($"added {item.Title}");
            }
        }

        public bool TryFind<T>(out T found) where T : Item
        {
            found = lines.Select(line => line.Item).OfType<T>().FirstOrDefault();
            return found is { Size: not Size.Large };
        }

        public IEnumerable<Money> Prices() =>
            from line in lines let price = line.Item.Price(line.Count) orderby price.Amount select price;

        partial void Log(string text);
    }
}
