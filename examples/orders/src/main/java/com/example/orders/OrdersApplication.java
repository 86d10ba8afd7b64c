package com.example.orders;

import io.kanban.Board;
import io.kanban.Rate;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** A small shop. Run as many instances as you like on one database. */
@SpringBootApplication
public class OrdersApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(OrdersApplication.class, arguments);
    }

    /** The limits are stored in the board, so they hold across all instances. This runs before the worker starts. */
    @Bean
    InitializingBean limits(Board board) {
        return () -> {
            board.lanes().set("mail", lane -> lane.rate(Rate.parse("5/s")));
            board.lanes().setResource("customer:", each -> each.prefix(true).limit(1));
        };
    }
}
