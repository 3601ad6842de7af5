/** @file The script of a static site, which `hushfind build` writes as `hushfind.js`. */

import { defineBox } from "./static/box.js";

defineBox(new URL(".", import.meta.url));
