require_relative "post/letter"

module Post
  LIMIT = 3

  class Office
    attr_reader :sacks

    class << self
      def open(town, staff: 2, **options)
        new(town).tap { |office| office.sort }
      end
    end

    def initialize(town)
      @town, @sacks = town, []
      @sacks << Letter.new("to #{town}")
    end

    def sort
      return unless sacks.size < LIMIT
      sacks.map(&:stamp)
      sacks.each do |item|
        case item
        when Parcel then item.weigh
        else yield item
        end
      end
    rescue ArgumentError => error
      warn error.message
    end
    alias order sort
  end
end
