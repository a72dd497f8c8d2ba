// `dist/krait.js`, which is kept small: V8's code cache cannot serve the script that Node starts with.
import { join } from "node:path";
import { requireCached } from "../host/code-cache";

requireCached(join(__dirname, "main.js"));
