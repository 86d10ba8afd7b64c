package io.kanban.spring;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.reflect.Type;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.json.JsonMapper;

/** Payloads use the application's own mapper, and so its modules and settings. */
final class JacksonConfiguration {
    private JacksonConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(JsonMapper.class)
    static class Jackson3 {
        @Bean
        @ConditionalOnBean(JsonMapper.class)
        PayloadMapper kanbanPayloadMapper(JsonMapper mapper) {
            return new PayloadMapper() {
                @Override
                public String write(Object value) {
                    return mapper.writeValueAsString(value);
                }

                @Override
                public Object read(String json, Type type) {
                    return mapper.readValue(json, mapper.constructType(type));
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ObjectMapper.class)
    static class Jackson2 {
        @Bean
        @ConditionalOnMissingBean
        PayloadMapper kanbanJackson2PayloadMapper(ObjectProvider<ObjectMapper> own) {
            ObjectMapper mapper = own.getIfUnique(() -> new ObjectMapper().findAndRegisterModules());
            return new PayloadMapper() {
                @Override
                public String write(Object value) throws Exception {
                    return mapper.writeValueAsString(value);
                }

                @Override
                public Object read(String json, Type type) throws Exception {
                    return mapper.readValue(json, mapper.constructType(type));
                }
            };
        }
    }
}
