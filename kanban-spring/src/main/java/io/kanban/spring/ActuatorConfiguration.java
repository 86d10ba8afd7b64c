package io.kanban.spring;

import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Health and meters, for an application that has Actuator. Boot 4 has the health classes in another package. */
final class ActuatorConfiguration {
    private static final String HEALTH_ENABLED = "management.health.kanban.enabled";

    private ActuatorConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    @ConditionalOnProperty(name = HEALTH_ENABLED, matchIfMissing = true)
    static class Boot3Health {
        @Bean
        HealthIndicator kanbanHealthIndicator(BoardSetup setup, WorkerLifecycle worker) {
            return () -> {
                BoardHealth health = BoardHealth.of(setup, worker);
                return (health.up() ? Health.up() : Health.down())
                        .withDetails(health.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
    @ConditionalOnProperty(name = HEALTH_ENABLED, matchIfMissing = true)
    static class Boot4Health {
        @Bean
        org.springframework.boot.health.contributor.HealthIndicator kanbanHealthIndicator(
                BoardSetup setup, WorkerLifecycle worker) {
            return () -> {
                BoardHealth health = BoardHealth.of(setup, worker);
                return org.springframework.boot.health.contributor.Health.status(health.up() ? "UP" : "DOWN")
                        .withDetails(health.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class Meters {
        @Bean
        MeterBinder kanbanMeters(BoardSetup setup) {
            return new BoardMeters(setup.board());
        }
    }
}
