#pragma once
#include <memory>
#include <vector>

#include "ring.h"

namespace shop::model {

struct Money {
    long cents = 0;
    Money operator+(const Money& other) const { return Money{cents + other.cents}; }
    explicit operator bool() const { return cents != 0; }
    friend bool operator==(Money a, Money b) { return a.cents == b.cents; }
};

class RING_API Item {
  public:
    virtual ~Item() = default;
    virtual Money price() const = 0;
};

template <typename T, int Limit = 8>
class Shelf {
  public:
    using Owner = std::unique_ptr<T>;
    T& first();

  protected:
    std::vector<Owner> items_;
};

template <typename T, int Limit>
T& Shelf<T, Limit>::first() {
    return *items_[0];
}

class Cart final : public Shelf<Item> {
  public:
    enum class State { Open, Paid };
    explicit Cart(ring* log);
    void add(long cents);
    void add(Owner item);
    Money total() const;

  private:
    ring* log_;
    static int count_;
};

}  // namespace shop::model
