module shop
  use util, only: log
  integer, parameter :: limit = 3
  type, extends(base) :: cart
    integer :: n
  contains
    procedure :: add => cart_add
  end type
  interface total
    module procedure total_i
  end interface
contains
  subroutine cart_add(self, item)
    class(cart) :: self
    real :: a(3), b
    call log(item)
    call self%add(a(1))
  end subroutine
  integer function total_i(c) result(r)
  end function
end module
program main
end program
