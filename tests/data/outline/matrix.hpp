#pragma once

namespace math {

constexpr long MILLION = 1'000'000;
const char *const QUERY = R"sql(class InString { )" )sql";
using Index = std::pair<int, int>;

enum class Order : char { Rows, Columns };

template <typename T, int N = (1 > 2)>
class Matrix final : public Base<T>, private Counted {
  public:
    explicit Matrix(int size) : size_{size}, cells_(size) {}
    ~Matrix() override = default;
    T &operator()(int row) const;
    [[nodiscard]] auto size() const noexcept -> int { return size_; }
    virtual void clear() = 0;

  private:
    struct Cell { T value; };
    int size_{0};
    std::vector<std::vector<T>> cells_;
};

void Printer::print(const std::string &text) const {
    auto local = [&](int n) { return n; };
}

}

extern "C" {
int matrix_version(void);
}
