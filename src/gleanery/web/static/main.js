import { startRouter } from "./lib/router.js";

startRouter([{ path: "/annotate/:site", load: () => import("./annotator/screen.js"), wide: true }]);
