/** The starter for Spring Boot. Begin with {@link io.kanban.spring.Jobs} and {@link io.kanban.spring.KanbanJob}. */
@NullMarked
package io.kanban.spring;

import org.jspecify.annotations.NullMarked;
