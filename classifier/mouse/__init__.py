"""Ultrasonic calls of mice: finding, measuring and sorting them."""
