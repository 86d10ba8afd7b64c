package com.example.orders;

/** The payload of the job that fulfils an order. */
record Order(long id, String customer, int cents) {}
