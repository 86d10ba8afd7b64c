package io.kanban.spring;

import io.kanban.worker.PayloadCodec;
import java.lang.reflect.Type;

/** Turns payloads and results into JSON and back, with whichever Jackson the application has. */
interface PayloadMapper {
    String write(Object value) throws Exception;

    Object read(String json, Type type) throws Exception;

    /** A string stays as it is, so that {@code kanban create --payload} needs no quotes around it. */
    default PayloadCodec<Object> codec(Type type) {
        return new PayloadCodec<>() {
            @Override
            public String encode(Object value) throws Exception {
                return value instanceof String text ? text : write(value);
            }

            @Override
            public Object decode(String payload) throws Exception {
                return type == String.class ? payload : read(payload, type);
            }
        };
    }
}
