"""ASP.NET's minimal APIs."""

from lodemap.orient.routes.model import VERBS
from lodemap.orient.routes.routers.reader import RouterReader


class MinimalApi(RouterReader):
    family = "csharp"
    apps = ("Build", "WebApplication.Create", "WebApplication", "IEndpointRouteBuilder")
    routers, groups = ("RouteGroupBuilder",), ("MapGroup",)
    verbs, methods = {**{f"Map{verb.title()}": verb for verb in VERBS[:5]}, "MapMethods": ""}, (1,)
    keeps_closing_slash = False
