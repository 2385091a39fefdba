# Prints the routes that Rails' own router makes of a routes file. `routes.py` runs this.
#
# Only Action Pack is needed: the application is not started. Its constants are stand-ins, so every condition on
# them holds. The engines that it mounts are left out.

require "active_support/all"
require "action_controller"

# A regular expression, because that is what most constants in a routes file are.
class StandIn < Regexp
  def initialize = super(".+")
  def method_missing(*) = self
  def to_str = source
  def to_ary = nil
  def to_hash = {}
end

def stand_in_module
  Module.new do
    def self.const_missing(name) = name.match?(/\A[A-Z_]+\z/) ? StandIn.new : stand_in_module
    def self.method_missing(*) = StandIn.new
    def self.matches?(_request) = true
    def self.to_hash = {}
  end
end

ROUTES = ActionDispatch::Routing::RouteSet.new
ROUTES.draw_paths << Pathname.new("config/routes")

module Rails
  def self.application = self
  def self.routes = ROUTES
  def self.method_missing(*) = StandIn.new
end

class ActionDispatch::Routing::Mapper
  def mount(*) = nil
  def mount_avo(*) = nil
end

def Object.const_missing(_name) = stand_in_module

load ARGV.fetch(1)

ROUTES.routes.each do |route|
  methods = route.verb.empty? ? ["ANY"] : route.verb.split("|")
  methods.each { |method| puts ["ROUTE", method, route.path.spec].join("\t") }
end
