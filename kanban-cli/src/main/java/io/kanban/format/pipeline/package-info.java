/** Reads pipeline files. Only {@code YamlReader} and {@code YamlSyntax} touch the YAML library. */
@NullMarked
package io.kanban.format.pipeline;

import org.jspecify.annotations.NullMarked;
