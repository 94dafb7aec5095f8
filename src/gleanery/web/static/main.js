import { showBar } from "./bar.js";
import { startRouter } from "./lib/router.js";

showBar();
startRouter([
  { path: "/", load: () => import("./sites/list.js") },
  { path: "/add", load: () => import("./sites/add.js") },
  { path: "/sites/:site", load: () => import("./sites/site.js") },
  { path: "/sites/:site/:tab", load: () => import("./sites/site.js") },
  { path: "/annotate/:site", load: () => import("./annotator/screen.js"), wide: true },
  { path: "/data", load: () => import("./data/screen.js"), wide: true },
  { path: "/data/:table", load: () => import("./data/screen.js"), wide: true },
  { path: "/data/:table/:tab", load: () => import("./data/screen.js"), wide: true },
  { path: "/search", load: () => import("./search.js") },
  { path: "/cluster", load: () => import("./cluster.js") },
]);
