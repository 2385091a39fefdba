module Post
  module Stamping
    def stamp = @stamp ||= :first_class
  end

  class Letter
    include Stamping

    def initialize(address)
      @address = address
    end

    def weigh(*) = 20
  end
end

class Post::Parcel < Post::Letter
  private

  def weigh(scale = nil)
    case scale
    in { unit: Symbol => unit } then super()
    else super * 10
    end
  end
end
