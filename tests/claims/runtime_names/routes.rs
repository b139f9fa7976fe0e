use super::Project;

const SHOP: Project = Project(&[(
    "app/api.py",
    "@app.get('/orders/{order_id}')\ndef read(order_id): pass\n\n@app.post('/orders')\ndef add(): pass\n\n\
     # @app.get('/invoices/{id}')\n",
)]);

#[test]
fn each_phrasing_is_checked() {
    for phrasing in [
        "`GET /NAME/{id}` returns one.",
        "GET /NAME/:id returns one.",
        "`GET /NAME/42?full=1` returns one.",
        "The `/NAME/<id>` endpoint returns one.",
        "It sends a GET request to `/NAME/[id]`.",
        "## Endpoints\n\n- `/NAME/{id}` - one of them",
        "| Method | Path |\n|---|---|\n| GET | `/NAME/{id}` |",
        "| Path | Method |\n|---|---|\n| `/NAME/{id}` | `GET` |",
        "```http\nGET /NAME/7 HTTP/1.1\n```",
    ] {
        SHOP.confirms(&[&phrasing.replace("NAME", "orders")])
            .warns_of(&[&phrasing.replace("NAME", "invoices")]);
    }
    SHOP.confirms(&["```sh\ncurl -X POST http://localhost:8000/orders\n```"]);
}

#[test]
fn the_method_is_checked() {
    SHOP.warns_of(&[
        "`DELETE /orders/{id}` removes one.",
        "| Method | Path |\n|---|---|\n| PUT | `/orders` |",
    ]);
    let report = SHOP.check_at("notes.md", "`GET /orders` lists them.");
    assert_eq!(report.findings[0].message, "the route `/orders` in `app/api.py` answers POST, but not GET");
}

#[test]
fn other_services_and_plans_make_no_fault() {
    SHOP.leaves_open(&[
        "It calls Stripe's `POST /v1/charges`.",
        "The Acme API has `GET /orders/{id}`.",
        "Add a `GET /invoices` endpoint.",
        "All `/orders/*` routes need a token.",
        "The `/docs` endpoint shows them.",
        "`GET /orders/latest` returns one.",
    ]);
    Project(&[("a.ts", "const x = 1;")]).leaves_open(&["`GET /orders` lists them."]);
}

/// The project has `GET /api/orders/{id}`, and neither that path with another method nor one beside it.
#[track_caller]
fn assert_serves(files: &[(&str, &str)]) {
    Project(files)
        .confirms(&["`GET /api/orders/{id}` returns one."])
        .warns_of(&["`DELETE /api/orders/{id}` removes one.", "`GET /api/invoices/{id}` returns one."]);
}

#[test]
fn each_framework_registers_routes() {
    for file in [
        ("a.py", "r = APIRouter(prefix='/api/orders')\n\n@r.get('/{id}')\ndef a(id): pass\n"),
        ("a.py", "@app.route('/api/orders/<int:id>', methods=['GET', 'PUT'])\ndef a(id): pass\n"),
        ("a.js", "const app = express();\napp.get('/api/orders/:id', show);"),
        ("a.js", "router.route('/api/orders/:id').get(show).put(change);"),
        (
            "a.ts",
            "import { Hono } from 'hono';\nconst a = new Hono().basePath('/api');\na.get('/orders/:id', show);",
        ),
        ("a.js", "fastify.route({ method: 'GET', url: '/api/orders/:id', handler });"),
        (
            "a.ts",
            "import '@nestjs/common';\n@Controller('api/orders')\nclass A {\n  @Get(':id')\n  show() {}\n}",
        ),
        ("a.go", "package a\nfunc a() {\n\thttp.HandleFunc(\"GET /api/orders/{id}\", show)\n}"),
        ("a.go", "package a\nfunc a() {\n\tv := r.Group(\"/api\")\n\tv.GET(\"/orders/:id\", show)\n}"),
        (
            "a.go",
            "package a\nfunc a() {\n\tr.Route(\"/api\", func(r chi.Router) {\n\t\tr.Get(\"/orders/{id}\", show)\n\t})\n}",
        ),
        ("a.go", "package a\nfunc a() {\n\tr.HandleFunc(\"/api/orders/{id}\", show).Methods(\"GET\")\n}"),
        ("a.rs", "fn a() { Router::new().route(\"/api/orders/{id}\", get(show).put(change)); }"),
        ("a.rs", "#[get(\"/api/orders/{id}\")]\nasync fn show() {}"),
        (
            "A.java",
            "@RequestMapping(\"/api/orders\")\nclass A {\n  @GetMapping(\"/{id}\")\n  Order show() {}\n}",
        ),
        ("A.java", "@Path(\"/api/orders\")\nclass A {\n  @GET\n  @Path(\"{id}\")\n  Order show() {}\n}"),
        (
            "A.cs",
            "[Route(\"api/[controller]\")]\nclass OrdersController {\n  [HttpGet(\"{id}\")]\n  Order Show() {}\n}",
        ),
        ("A.cs", "app.MapGet(\"/api/orders/{id}\", Show);"),
        ("web.php", "<?php\nRoute::get('api/orders/{id}', 'show');"),
        (
            "config/routes.rb",
            "draw do\n  namespace :api do\n    resources :orders, only: [:show]\n  end\nend",
        ),
        (
            "openapi.yaml",
            "openapi: 3.0.0\r\npaths:\r\n  /api/orders/{id}:\r\n    get:\r\n      summary: One\r\n",
        ),
        ("app/(shop)/api/orders/[id]/route.ts", "export async function GET() {}"),
        ("src/routes/api/orders/[id]/+server.ts", "export const GET = show;"),
        ("server/api/orders/[id].get.ts", "export default show;"),
    ] {
        assert_serves(&[file]);
    }
}

#[test]
fn a_router_has_the_prefix_that_it_is_mounted_below() {
    let express = [
        (
            "server.js",
            "import one from './routes/orders.js';\nimport other from './routes/users.js';\n\
             app.use('/api/orders', auth, one);\napp.use('/api/users', other);",
        ),
        ("routes/orders.js", "router.get('/:id', show);"),
        ("routes/users.js", "router.delete('/:id', remove);"),
    ];
    assert_serves(&express);
    assert_serves(&[
        ("main.py", "from api import orders\napp.include_router(orders.router, prefix='/api')\n"),
        ("api/orders.py", "@router.get('/orders/{id}')\ndef show(id): pass\n"),
    ]);
    assert_serves(&[(
        "a.rs",
        "fn orders() -> Router { Router::new().route(\"/orders/:id\", get(show)) }\n\
         fn all() -> Router { Router::new().nest(\"/api\", orders()) }",
    )]);
}

#[test]
fn a_handler_for_every_method_confirms_only_get() {
    for files in [
        &[
            ("site/urls.py", "urlpatterns = [path('api/', include('shop.urls'))]"),
            ("shop/urls.py", "urlpatterns = [path('orders/<int:pk>/', views.show)]"),
        ][..],
        &[("pages/api/orders/[id].ts", "export default show;")],
        &[("app/routes/api.orders.$id.tsx", "export const loader = show;")],
    ] {
        Project(files)
            .confirms(&["`GET /api/orders/{id}` returns one."])
            .leaves_open(&["`DELETE /api/orders/{id}` removes one."])
            .warns_of(&["`GET /api/invoices` lists them."]);
    }
}

#[test]
fn a_request_or_a_test_registers_nothing() {
    let server = ("server.js", "app.get('/health', ok);");
    let claim = &["`POST /orders` adds one."];
    Project(&[server, ("web.js", "router.push(x);\naxios.post('/orders', order);")]).leaves_open(claim);
    Project(&[server, ("tests/a.js", "app.post('/orders', add);")]).warns_of(claim);
}

#[test]
fn a_package_that_passes_routers_on_does_not_mix_them_up() {
    Project(&[
        (
            "main.py",
            "from routers import cache_router, index_router, jobs_router\n\
             app.include_router(index_router, prefix='/index')\napp.include_router(cache_router, prefix='/cache')\n",
        ),
        ("routers/index.py", "@router.delete('/')\ndef a(): pass\n"),
        ("routers/cache.py", "@router.get('/')\ndef a(): pass\n"),
    ])
    .confirms(&["`DELETE /index` clears it.", "`GET /cache` shows it."])
    .warns_of(&["`DELETE /cache` clears it."]);
}

#[test]
fn a_view_in_the_browser_answers_no_request() {
    Project(&[("App.tsx", "const a = <Route path=\"/costs\" element={<Costs />} />;")])
        .confirms(&["The `/costs` route shows them."])
        .leaves_open(&["`POST /costs` adds one."]);
}
