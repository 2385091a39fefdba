using Microsoft.AspNetCore.Mvc;

namespace Shop.Web;

[ApiController, Route("api/[controller]")]
public class BooksController : ControllerBase
{
    [HttpGet("{title}", Name = nameof(Quote))]
    public Money Quote(string title, [FromQuery] int? count) => new Book(title).Price(count ?? 1);
}
