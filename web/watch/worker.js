/** @file Matches watches off the page's thread. */

import { serve } from "../blind/connection.js";
import { Reader } from "./reader.js";

serve(Reader);
