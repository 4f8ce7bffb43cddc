// Each module wires up its own part of the page when it is imported.
import { connect } from "./connection.js";
import "./controls.js";
import "./files.js";
import "./filling.js";
import "./keys.js";
import "./labels.js";
import "./saving.js";

connect();
