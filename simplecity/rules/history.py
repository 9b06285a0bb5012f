"""Samples for the charts. They cover a city's whole life, with a maximum number of samples."""

from msgspec import Struct

MAX_SAMPLES = 120


class History(Struct, array_like=True):
    money: list[int]
    population: list[int]
    # Hours between samples. The first is from time 0.
    step: int = 3

    def record(self, time: int, money: int, population: int) -> None:
        if time % self.step:
            return
        self.money.append(money)
        self.population.append(population)
        if len(self.money) > MAX_SAMPLES:
            self.money, self.population = self.money[::2], self.population[::2]
            self.step *= 2
