//! A quick test of whether calls or annotations in a file may register routes. It spares most files their outline.

use crate::claims::verify::runtime_names::code_text::contains_any;
use crate::code::extension;

pub(super) const JAVASCRIPT_SERVERS: &[&str] =
    &["express", "Hono", "hono", "astify", "Elysia", "koa", "hapi", "restify", "@nestjs", "itty-router"];
pub(super) const CLIENT_ROUTERS: &[&str] =
    &["<Route", "createBrowserRouter", "createRouter(", "@angular/router"];

pub(super) fn may_have_routes(path: &str, bytes: &[u8]) -> bool {
    let has = |marks| contains_any(bytes, marks);
    match extension(path) {
        "ts" | "js" | "mjs" | "cjs" | "mts" | "tsx" | "jsx" => {
            let has_path = has(&["'/", "\"/", "@Controller", "setGlobalPrefix"]);
            has_path && (has(&["app.", "outer."]) || has(JAVASCRIPT_SERVERS) || has(CLIENT_ROUTERS))
        }
        "py" => has(&["(\"/", "('/", "outer", "urlpatterns", "Blueprint"]),
        "go" => has(&["(\"/"]) || has(&["Handle"]) && has(&[" /"]),
        "rs" => has(&[".route(", ".nest(", "actix", "rocket", "#[get(", "#[post("]),
        "java" | "kt" => has(&["Mapping", "@Path", "ktor", "@Controller"]),
        "cs" => has(&["[Http", "[Route", ".Map"]),
        "php" => has(&["Route"]),
        _ => false,
    }
}
